import type { Configured, ConfiguredApi } from "../decide/configured.js";
import { ruled, withDecisions } from "../discover/decisions.js";
import type { ApiObject } from "../discover/findings.js";
import { answersInJsonApi, JSON_API } from "../discover/json-api.js";
import { targetOf } from "../discover/link-targets.js";
import { freeName } from "../shared/free-name.js";
import { questionsByRisk } from "../shared/harm.js";
import { byKey, compareText, sortedRecord } from "../shared/order.js";
import type { Question } from "../shared/question.js";
import { findApiObjects } from "./attributes/api-objects.js";
import { type Limits, startWalk } from "./attributes/walk.js";
import { ALLOWANCES, type Allowance, startTally, withinBudget } from "./budget.js";
import { checkStatedCalls, correctionsOf, disused, handwrittenNotes } from "./corrections.js";
import { type BuiltResource, recordDoubts } from "./doubts.js";
import { allowFallbacks, giveFace, giveSourceFace, providerFace } from "./face/index.js";
import { keepInEffect } from "./in-effect.js";
import { authOf, PROVIDER_NAMES } from "./provider/auth.js";
import { endpointOf } from "./provider/endpoint.js";
import { linkFullNames } from "./provider/full-names.js";
import { linkResources } from "./provider/links.js";
import { shareParameters } from "./provider/shared.js";
import { linkAsStated } from "./provider/stated-references.js";
import type { Call, Names, ProviderModel, Resource } from "./provider-model.js";
import { fieldQuestions } from "./questions.js";
import { buildDataSource } from "./resources/data-source.js";
import { buildHarmless } from "./resources/harmless.js";
import { withIam } from "./resources/iam.js";
import { linkSetsOf } from "./resources/link-sets.js";
import { addListUpdates } from "./resources/list-updates.js";
import { addDataSourceLookup, addResourceLookup } from "./resources/lookup.js";
import { addManagingAttributes } from "./resources/managing.js";
import { buildOperations, isRevocable, whyNoEphemeral } from "./resources/operations.js";
import { type ProviderParameters, plainParams } from "./resources/parameters.js";
import { addRefusals } from "./resources/refusals.js";
import { buildResource } from "./resources/resource.js";
import { hideCopies } from "./rules/derived-secrets.js";
import { sourceNamesOf } from "./views.js";

export type * from "./provider-model.js";

type Given = Pick<Names, "attributes" | "keys" | "disused">;
const NONE_GIVEN: Given = { attributes: {}, keys: {} };

/** Builds the description of the provider. The attribute names in `given` stick. */
export function buildModel(api: ConfiguredApi, given: Given = NONE_GIVEN): ProviderModel {
  const { spec, provider } = api;
  const { auth, tokens, headers, providerParameters } = accessOf(api);
  const { objects, notes } = buildWithinBudget(api, providerParameters, given);
  addListUpdates(api, objects.resources, (link) => buildAside(api, link, providerParameters));
  addRefusals(api, objects.resources);
  const resources = objects.resources
    .flatMap(({ built, settings }, at) => {
      const { iam, deletion_policy = provider.deletion_policy } = api.resources[at]?.settings ?? {};
      const parts = withIam(built, iam);
      if (parts.length > 1) return parts;
      giveFace(built, api.resources[at] as Configured<ApiObject>);
      addManagingAttributes(built, settings, deletion_policy);
      recordDoubts({ resource: built, settings });
      return parts;
    })
    .sort((a, b) => compareText(a.name, b.name));
  const { actions, ephemerals } = buildOperations(api.verbs, (configured) => {
    const names = api.released?.attributeNames.get(configured.finding.creates[0].operation.id) ?? new Map();
    const build = (limits: Limits) =>
      buildResource(configured, startWalk(configured, "resources", new Map(), limits), providerParameters, names, []);
    return withinBudget(600, 300, (limits) => build(limits).built);
  });
  const wasRevocable = ({ name, finding }: Resource) => api.released?.revocable.has(name) && finding.delete;
  const revocable = resources.filter((one) => (isRevocable(one) || wasRevocable(one)) && api.verbs.isWanted(one.name));
  const corrections = correctionsOf(api, objects.resources, revocable);
  const stated = checkStatedCalls(corrections, given);
  const dataSources = objects.dataSources.map(({ built }) => built);
  for (const [at, source] of dataSources.entries()) giveSourceFace(source, api.dataSources[at] as Configured<unknown>);
  // Each resource has a data source of its own name.
  const typeNames = new Set([...resources, ...dataSources].map(({ name }) => name));
  const resourceNames = new Set(resources.flatMap(sourceNamesOf));
  for (const source of dataSources.filter(({ name }) => resourceNames.has(name))) {
    const wish = source.name;
    const wishes = [source.items ? "list" : "details", "data"].map((suffix) => `${wish}_${suffix}`);
    source.name = freeName(wishes, (name) => typeNames.has(name), api.released?.names);
    typeNames.add(source.name);
    const inferred = { rule: "free-name", value: source.name, evidence: `a resource is called "${wish}"` };
    source.decisions = withDecisions(source.decisions, ruled("name", { ...inferred, confidence: "likely" }));
  }
  dataSources.sort((a, b) => compareText(a.name, b.name));

  for (const one of resources) keepInEffect(one, true);
  for (const one of [...actions, ...ephemerals, ...dataSources]) keepInEffect(one, false);

  const taken = new Set([...PROVIDER_NAMES, ...tokens.map((token) => token.setting)]);
  const shared = shareParameters(resources, dataSources, api, taken, [...actions, ...ephemerals]);
  resources.forEach(allowFallbacks);
  linkResources([...resources, ...actions, ...ephemerals]);
  const toFields = linkAsStated([...resources, ...actions, ...ephemerals], resources, (name) => isAbsent(api, name));
  hideCopies([...resources, ...actions, ...ephemerals], dataSources);
  linkFullNames(resources, toFields);
  // These come last, since by now every secret and every reference is known.
  const stating = (all: Configured<unknown>[], key: string) => all.find((one) => one.key === key)?.settings.lookup;
  for (const one of resources) addResourceLookup(spec, providerParameters, one, stating(api.resources, one.key));
  for (const one of dataSources) addDataSourceLookup(spec, providerParameters, one, stating(api.dataSources, one.key));
  resources.push(...linkSetsOf(api, objects.resources, new Set(Object.keys(given.keys)), typeNames));
  resources.sort((a, b) => compareText(a.name, b.name));
  const server = endpointOf(
    spec,
    provider,
    new Set([...taken, ...shared.map(({ name }) => name)]),
    api.released?.arguments,
  );
  const title = spec.title.replace(/\s+/g, " ").trim() || provider.name;
  const about =
    provider.description ?? `Manages objects through ${/\bAPI\b/i.test(title) ? `the ${title}` : `the ${title} API`}.`;
  const keysById = (all: Configured<{ id: string }>[]) =>
    sortedRecord(all.map(({ finding, key }) => [finding.id, key]));
  const unsafe = disused(objects.resources, api);
  const called = new Set([...actions, ...ephemerals].map(({ finding }) => finding.id));
  const named = [...objects.resources, ...objects.dataSources].filter(({ names }) => names.size > 0);

  return {
    name: provider.name,
    namespace: provider.namespace,
    module: provider.module,
    title,
    doc: server.basePath ? `${about} The endpoint must end with \`${server.basePath}\`.` : about,
    ...server,
    shared,
    headers,
    auth,
    statesAuth: provider.auth !== undefined,
    // These wait for the calls that a release keeps.
    servers: [],
    routes: [],
    routeDecisions: new Map(),
    face: providerFace(provider),
    check: checkOf(api, providerParameters),
    resources,
    dataSources,
    otherObjects: api.otherObjects,
    otherReads: api.otherReads,
    ephemerals: [
      ...revocable.filter((one) => !whyNoEphemeral(one) && !ephemerals.some(({ name }) => name === one.name)),
      ...ephemerals,
    ],
    actions,
    isBeta: false,
    retired: { resources: [], dataSources: [] },
    spec,
    tests: api.tests,
    observed: api.observed,
    publish: api.publish,
    questions: questionsAbout(api, objects.resources),
    skipped: [...api.skipped.filter(({ operation }) => !called.has(operation)), ...unsafe],
    rejections: [
      ...unsafe.map(({ operation, reason }) => ({ rule: "harmful-call", operation, why: reason })),
      ...api.rejections,
    ],
    corrections: corrections.map(({ key: _key, where: _where, ...correction }) => correction),
    improvements: [],
    notes: [...api.notes, ...notes, ...stated.notes, ...objects.resources.flatMap(handwrittenNotes)],
    names: {
      resources: keysById(api.resources),
      dataSources: keysById(api.dataSources),
      attributes: sortedRecord(named.map(({ built, names }) => [built.key, sortedRecord(names)])),
      keys: sortedRecord(resources.map(({ key, keys }) => [key, keys])),
      answered: [],
      disused: stated.disused,
    },
  };
}

/** Whether a name is that of a resource which this model lacks on purpose: one that is left out, or the beta provider's alone. */
function isAbsent({ fieldUsage: { channel, leftOut } }: ConfiguredApi, name: string): boolean {
  return channel.isStable || leftOut.includes(name);
}

/** A resource that the provider does not have, for the sake of its calls. */
function buildAside({ spec }: ConfiguredApi, link: Configured<ApiObject>, providerParameters: ProviderParameters) {
  const build = (limits: Limits) =>
    buildHarmless(spec, link, (safe) => {
      const walk = { ...startWalk(safe, "resources", new Map(), limits), target: targetOf(spec, safe.finding) };
      return buildResource(safe, walk, providerParameters, new Map(), []);
    });
  return withinBudget(600, 300, build).built;
}

function questionsAbout(
  { questions, resources }: ConfiguredApi,
  all: { built: Resource; settings: BuiltResource["settings"] }[],
): Question[] {
  // Nothing is asked about the fields of an object that may yet be left out.
  const subjects =
    questions[0]?.kind === "new" ? [] : all.map(({ built, settings }) => ({ resource: built, settings }));
  return questionsByRisk([...questions, ...fieldQuestions(subjects, resources.length)]);
}

/** What the provider adds to every call. */
function accessOf({ spec, provider, released }: ConfiguredApi) {
  const auth = authOf(spec, provider, released?.arguments);
  const tokens = auth.flatMap((scheme) => (scheme.kind === "Token" ? [scheme] : []));
  const stated = Object.entries(provider.headers ?? {});
  const asksForJsonApi = !stated.some(([name]) => /^accept$/i.test(name)) && answersInJsonApi(spec);
  const headers = new Map([...stated, ...(asksForJsonApi ? Object.entries({ Accept: JSON_API }) : [])].sort(byKey));
  const supplied = ["authorization", ...headers.keys(), ...tokens.flatMap((one) => (one.isSpare ? [] : one.name))];
  const providerParameters: ProviderParameters = {
    version: spec.version,
    supplied: new Set(supplied.map((name) => name.toLowerCase())),
  };
  return { auth, tokens, headers, providerParameters };
}

function buildWithinBudget(api: ConfiguredApi, providerParameters: ProviderParameters, given: Given) {
  const apiObjects = findApiObjects(api);
  const own = <Value>(record: Readonly<Record<string, Value>>, key: string) =>
    Object.hasOwn(record, key) ? record[key] : undefined;
  const givenTo = (key: string) => new Map(Object.entries(own(given.attributes, key) ?? {}));
  const build = ({ resource, dataSource, docLength }: Allowance, isLast: boolean) => {
    const tally = startTally();
    const resources = [];
    for (const configured of api.resources) {
      const buildWithin = (limits: Limits) => {
        const keys = own(given.keys, configured.key) ?? [];
        return buildHarmless(api.spec, configured, (safe) => {
          const walk = startWalk(safe, "resources", apiObjects, limits);
          walk.target = targetOf(api.spec, safe.finding);
          return { ...buildResource(safe, walk, providerParameters, givenTo(safe.key), keys), settings: walk.settings };
        });
      };
      const one = withinBudget(resource, docLength, buildWithin, configured.settings.schema_version !== undefined);
      if (!tally.add(one.built) && !isLast) return undefined;
      resources.push(one);
    }
    const byId = new Map(resources.map(({ built }) => [built.finding.id, built]));
    const dataSources = [];
    for (const configured of api.dataSources) {
      const one = withinBudget(dataSource, docLength, (limits) => {
        const walk = startWalk(configured, "data_sources", apiObjects, limits);
        const listed = byId.get(configured.finding.of ?? "");
        return buildDataSource(configured, walk, providerParameters, givenTo(configured.key), listed);
      });
      if (!tally.add(one.built) && !isLast) return undefined;
      dataSources.push(one);
    }
    return { resources, dataSources };
  };

  for (const [index, allowance] of ALLOWANCES.entries()) {
    const objects = build(allowance, index === ALLOWANCES.length - 1);
    if (!objects) continue;
    const note =
      `The API is so large that a resource is limited to ${allowance.resource} attributes and a data source to ` +
      `${allowance.dataSource}; more deeply nested values are free-form. Generate fewer resources to get typed attributes for them.`;
    return { objects, notes: index === 0 ? [] : [note] };
  }
  throw new Error("there is no allowance to build within");
}

function checkOf(
  { credentialCheck: operation }: ConfiguredApi,
  providerParameters: ProviderParameters,
): Call | undefined {
  if (!operation) return undefined;
  const { id, method, path } = operation;
  return { operation: id, method, path, params: plainParams(operation, providerParameters), wrap: [], unwrap: [] };
}
