// A release's servers, and the calls that went to them.
import type { ProviderModel, Route } from "../model/provider-model.js";
import { callsIn } from "../model/tree.js";
import { behaves, breaking, corrected, type Difference, quoted } from "./difference.js";
import type { Snapshot } from "./snapshot.js";

type Called = Pick<Route, "method" | "path">;
const keyOf = ({ method, path }: Called) => `${method} ${path.replace(/\{[^{}]*\}/g, "{}")}`;

/** The calls and the polls of some declarations. */
function calledBy(owners: Parameters<typeof callsIn>[0][]): Set<string> {
  return new Set(
    owners
      .flatMap(callsIn)
      .flatMap((call) => [keyOf(call), ...(call.job ? [keyOf({ method: "GET", path: call.job.poll })] : [])]),
  );
}

/** What has left the spec goes on calling the servers that it did. */
export function keepRetiredRoutes(model: ProviderModel, { routes = [], servers = [] }: Snapshot): void {
  const retired = calledBy([...model.retired.resources, ...model.retired.dataSources]);
  const current = calledBy([...model.resources, ...model.dataSources, ...model.ephemerals, ...model.actions]);
  const kept = routes.filter((route) => retired.has(keyOf(route)) && !current.has(keyOf(route)));
  const isLacking = (setting: string) =>
    kept.some(({ server }) => server === setting) && !model.servers.some((one) => one.setting === setting);
  model.servers = [...model.servers, ...servers.filter(({ setting }) => isLacking(setting))];
  model.routes = [...model.routes, ...kept];
}

/** Each with the argument that it is about. */
export function routeFindings(before: Snapshot, after: Snapshot): [string | undefined, Difference][] {
  const defaults = (before.servers ?? []).flatMap(({ setting, url }): [string, Difference][] => {
    const now = after.servers?.find((one) => one.setting === setting);
    if (!now || url === undefined || now.url === url) return [];
    return [
      [
        setting,
        breaking("default", `had the default ${url}, and now has ${now.url ?? "none"}`, "Set it, to keep the old one."),
      ],
    ];
  });

  const [was, now] = [before, after].map((one) =>
    calledBy([...one.resources, ...one.dataSources, ...one.ephemerals, ...one.actions]),
  );
  const routeIn = ({ routes }: Snapshot, key: string) => routes?.find((route) => keyOf(route) === key);
  const listed = new Map(
    [...(before.routes ?? []), ...(after.routes ?? [])].map((route) => [keyOf(route), `${route.method} ${route.path}`]),
  );
  const moved = new Map<string, string[]>();
  const closed: string[] = [];
  for (const [key, call] of listed) {
    if (!was?.has(key) || !now?.has(key)) continue;
    const [old, fresh] = [routeIn(before, key), routeIn(after, key)];
    const server = fresh?.server ?? "endpoint";
    if (old?.server !== fresh?.server) moved.set(server, [...(moved.get(server) ?? []), call]);
    if (fresh?.open && !fresh.takes && !old?.open) closed.push(call);
  }
  const some = (calls: string[]) =>
    quoted(calls.slice(0, 3)) + (calls.length > 3 ? ` and ${calls.length - 3} more` : "");
  const moves = [...moved].map(([setting, calls]): [string, Difference] => {
    const says = `now says where to send ${some(calls)}`;
    const advice = "If you set the provider's addresses, check that this one is set too.";
    // The first runtime sent every call to the endpoint, whatever the spec said.
    return [
      setting,
      before.runtime === undefined ? corrected("server", says, advice) : breaking("server", says, advice),
    ];
  });
  const opened = closed.length > 0 ? [behaves("credentials", `no longer sends credentials with ${some(closed)}`)] : [];
  return [...defaults, ...moves, ...opened.map((one): [undefined, Difference] => [undefined, one])];
}
