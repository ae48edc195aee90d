// Where each call of a finished provider goes, and with which credentials.
import type { ProviderSettings } from "../../config/config-schema.js";
import { suggest } from "../../config/nearest.js";
import { matcher } from "../../config/patterns.js";
import { authorOf, fail, type Origin } from "../../config/problems.js";
import { operationLike } from "../../decide/operations.js";
import type { Operation, Spec } from "../../load/spec.js";
import type { Decision, Inference } from "../../shared/decision.js";
import { InputError } from "../../shared/errors.js";
import { compareText } from "../../shared/order.js";
import { shapeOf } from "../../shared/path-shape.js";
import type { OtherServer, ProviderModel, Route, Scheme } from "../provider-model.js";
import { callsIn } from "../tree.js";
import { PROVIDER_NAMES, placeOf } from "./auth.js";
import { isPlainHttp, tidyUrl } from "./endpoint.js";
import { type Credentials, credentialsOf, hasSecurity, idsOf, nameOf, scopesOf } from "./security.js";
import { declareServer, foundServers, isAbroad, nameServers } from "./servers.js";

type Stated = NonNullable<ProviderSettings["routes"]>[string];

/** A call or a poll, with the operation that says where it goes. */
interface Made {
  method: string;
  path: string;
  operation: Operation;
}

/** The model with its servers, routes and scopes. The settings are checked against the provider that has everything. */
export function withRoutes(
  model: ProviderModel,
  { settings, origin, isChecked }: { settings: ProviderSettings; origin: Origin; isChecked: boolean },
  released: readonly OtherServer[] = [],
): ProviderModel {
  const { spec } = model;
  const made = callsMadeBy(model);
  const used = [...new Set(made.map(({ operation }) => operation))];
  const taken = new Set([
    ...PROVIDER_NAMES,
    ...model.auth.map(nameOf),
    ...[...model.variables, ...model.shared].map(({ name }) => name),
  ]);
  const credentials = model.statesAuth
    ? { auth: model.auth, names: new Map() }
    : credentialsOf(spec, model.auth, used, taken);
  for (const scheme of credentials.auth) taken.add(nameOf(scheme));
  const names = nameServers(spec, taken, released);
  const known = [...new Set([...names.values(), ...Object.keys(settings.servers ?? {})])];
  if (isChecked)
    checkStated(model, settings, origin, {
      taken,
      inSpec: [...names.values()],
      credentials: credentials.auth.map(nameOf),
    });

  const routeDecisions = new Map<string, Decision[]>();
  const routeOf = ({ method, path, operation }: Made): Route => {
    const found = foundServers(spec).get(operation.id);
    const inferred = {
      server: found && serverInference(operation, names.get(found) as string, found.server.url),
      credentials: securityInference(spec, operation, credentials, isAbroad(spec, found?.server)),
    };
    const decisions = (["server", "credentials"] as const).flatMap((setting): Decision[] => {
      const [key, stated] = statedFor(settings, operation, setting) ?? [];
      const rule = inferred[setting];
      if (key !== undefined)
        return [{ setting, value: stated?.[setting], ...authorOf(origin, ["routes", key, setting]), inferred: rule }];
      return rule ? [{ setting, value: rule.value, by: "rule", inferred: rule }] : [];
    });
    if (decisions.length > 0) routeDecisions.set(operation.id, decisions);
    const [server, takes] = ["server", "credentials"].map((name) => decisions.find(({ setting }) => setting === name));
    const listed = takes?.value as string[] | undefined;
    const isOptional =
      takes?.by === "rule" && isAbroad(spec, found?.server) && operation.security.some((ids) => ids.length === 0);
    return {
      method,
      path,
      server: server?.value === "endpoint" ? undefined : (server?.value as string | undefined),
      takes: listed?.length ? listed : undefined,
      open: listed?.length === 0 || isOptional || undefined,
    };
  };
  const all = merged(made.map(routeOf));
  const takes = usualTakes(all);
  const shape = ({ method, path }: Route) => `${method} ${shapeOf(path)}`;
  // The runtime falls back on a route of the same shape, so a usual call of that shape has to be listed too.
  const unusual = new Set(
    all.filter((one) => one.server || one.open || String(one.takes) !== String(takes)).map(shape),
  );
  const routes = all.filter((one) => unusual.has(shape(one)));

  const variables = [...model.variables];
  const reserved = new Set([...taken, ...known]);
  const servers = known
    .filter((setting) => routes.some(({ server }) => server === setting))
    .sort(compareText)
    .map((setting) => {
      const [found] = [...names].find(([, name]) => name === setting) ?? [];
      return declareServer({ spec, settings }, setting, found?.server, variables, reserved);
    });
  const trusted = [
    ...(model.trustedUrls ?? []),
    ...Object.values(settings.servers ?? {})
      .map(tidyUrl)
      .filter((url) => isPlainHttp(url)),
  ];
  const auth = credentials.auth.map((scheme) => (model.statesAuth ? scheme : withGrant(scheme, spec, used, all)));
  return {
    ...model,
    auth,
    variables,
    servers,
    routes,
    takes,
    routeDecisions,
    trustedUrls: trusted.length > 0 ? trusted : undefined,
  };
}

function callsMadeBy({ spec, resources, dataSources, ephemerals, actions, check }: ProviderModel): Made[] {
  const find = (id: string) => {
    const operation = operationLike(spec, id);
    return operation?.whole ?? operation;
  };
  return [
    ...[...resources, ...dataSources, ...ephemerals, ...actions].flatMap(callsIn),
    ...(check ? [check] : []),
  ].flatMap(({ operation: id, method, path, job }) => {
    const operation = find(id);
    if (!operation) return [];
    // A job that the spec has no read for is asked after where it was started.
    const polls = job?.poll ? [{ method: "GET", path: job.poll, operation: find(`GET ${job.poll}`) ?? operation }] : [];
    return [{ method, path, operation }, ...polls];
  });
}

function serverInference({ pointer }: Operation, setting: string, url: string): Inference<string> {
  return {
    rule: "own-server",
    value: setting,
    confidence: "stated",
    evidence: `the operation has the server ${url}`,
    pointer,
  };
}

/** Nothing where the operation takes all that the endpoint does. */
function securityInference(
  spec: Spec,
  operation: Operation,
  { auth, names }: Credentials,
  isElsewhere: boolean,
): Inference<string[]> | undefined {
  const { pointer, parameters, responses } = operation;
  const ids = idsOf(operation);
  const inParameters = auth.filter((scheme) =>
    parameters.some((one) => placeOf(scheme).toLowerCase() === `${one.in} ${one.name.toLowerCase()}`),
  );
  if (ids.length === 0) {
    // Generators write an empty list where nobody has said anything, so it counts only beside operations that have a scheme.
    const isException = inParameters.length === 0 && hasSecurity(spec);
    const mayRefuse = responses.some(({ status }) => status === "401" || status === "403");
    const isOpen = operation.waivesSecurity
      ? isElsewhere || (isException && names.size > 0 && !mayRefuse)
      : isElsewhere && isException && !mayRefuse;
    const evidence = operation.waivesSecurity
      ? "the operation's security is empty"
      : "the operation is on another host, and has no security";
    return isOpen ? { rule: "no-security", value: [], confidence: "stated", evidence, pointer } : undefined;
  }
  if (ids.some((id) => !names.has(id))) return undefined;
  const listed = new Set([...ids.flatMap((id) => names.get(id) ?? []), ...inParameters.map(nameOf)]);
  const differs = (one: Scheme) =>
    listed.has(nameOf(one)) === (one.reach === "OnlyWhereTaken") && (isElsewhere || one.reach !== "Everywhere");
  if (!auth.some(differs)) return undefined;
  const value = [...listed].sort(compareText);
  return {
    rule: "own-security",
    value,
    confidence: "stated",
    evidence: `the operation's security lists ${ids.join(", ")}`,
    pointer,
  };
}

/** A star in an operation's pattern also stands for dots and slashes. */
const matches = (pattern: string, id: string) => pattern === id || matcher(pattern.replace(/\*+/g, "**"))(id);

/** The last entry that has a setting for an operation. */
function statedFor({ routes = {} }: ProviderSettings, { id }: Operation, setting: keyof Stated) {
  return Object.entries(routes).findLast(([pattern, stated]) => stated[setting] !== undefined && matches(pattern, id));
}

function checkStated(
  { spec }: ProviderModel,
  { routes = {}, servers = {} }: ProviderSettings,
  origin: Origin,
  known: { taken: ReadonlySet<string>; inSpec: string[]; credentials: string[] },
): void {
  const oneOf = (path: string[], name: string, allowed: string[]) => {
    if (!allowed.includes(name))
      fail(origin, path, `the provider has no "${name}". It has: ${allowed.join(", ") || "none"}.`);
  };
  for (const name of Object.keys(servers)) {
    if (known.taken.has(name)) fail(origin, ["servers", name], "has another meaning in the provider block.");
    if (!known.inSpec.includes(name) && !Object.values(routes).some(({ server }) => server === name)) {
      const others = known.inSpec.length > 0 ? ` The spec's servers are: ${known.inSpec.join(", ")}.` : "";
      fail(origin, ["servers", name], `no operation goes there: name some under provider.routes.${others}`);
    }
  }
  const ids = spec.operations.map(({ id }) => id);
  for (const [pattern, { server, credentials = [] }] of Object.entries(routes)) {
    if (!ids.some((id) => matches(pattern, id)))
      fail(origin, ["routes", pattern], `matches no operation.${suggest(pattern, ids)}`);
    if (server !== undefined)
      oneOf(["routes", pattern, "server"], server, [
        ...new Set(["endpoint", ...known.inSpec, ...Object.keys(servers)]),
      ]);
    for (const name of credentials) oneOf(["routes", pattern, "credentials"], name, known.credentials);
  }
}

/** One route for each method and path, which several operations may share. */
function merged(routes: readonly Route[]): Route[] {
  const byCall = new Map<string, Route>();
  for (const route of routes) {
    const key = `${route.path} ${route.method}`;
    const first = byCall.get(key) ?? route;
    if (first.server !== route.server) {
      throw new InputError(
        `${route.method} ${route.path} is called both at ${first.server ?? "endpoint"} and at ${route.server ?? "endpoint"}, ` +
          "and the provider cannot tell the two apart. Exclude one of the resources, or give both one server under provider.routes.",
      );
    }
    const takes = first.takes && route.takes && [...new Set([...first.takes, ...route.takes])].sort(compareText);
    byCall.set(key, { ...route, takes, open: first.open && route.open });
  }
  return [...byCall].sort(([a], [b]) => compareText(a, b)).map(([, route]) => route);
}

/** What most calls to the endpoint take. */
function usualTakes(routes: readonly Route[]): string[] | undefined {
  const usual = routes.filter(({ server, open }) => !server && !open);
  const counts = new Map<string, number>();
  for (const { takes } of usual) counts.set(String(takes), (counts.get(String(takes)) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return usual.find(({ takes }) => counts.get(String(takes)) === most)?.takes;
}

function withGrant(scheme: Scheme, spec: Spec, used: readonly Operation[], routes: readonly Route[]): Scheme {
  if (scheme.kind !== "OAuth2") return scheme;
  const scopes = scopesOf(spec, used, scheme.tokenUrl);
  const hasPasswordFlow = spec.securitySchemes.some(
    (one) => one.type === "openIdConnect" || (one.type === "oauth2" && one.flows.includes("password")),
  );
  const needsLogin = routes.some(
    ({ takes = [] }) => takes.some((name) => /^(basic|digest)$/.test(name)) && !takes.includes("oauth2"),
  );
  return {
    ...scheme,
    scopes: scopes.length > 0 ? scopes : scheme.scopes,
    clientOnly: (needsLogin && !hasPasswordFlow) || undefined,
  };
}
