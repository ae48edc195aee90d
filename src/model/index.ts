import type { Decided, Decisions } from "../decide/configured.js";
import { byKey, compareText, sortedRecord } from "../shared/order.js";
import type { Question } from "../shared/question.js";
import { findApiObjects } from "./attributes/api-objects.js";
import { startWalk } from "./attributes/walk.js";
import { ALLOWANCES, type Allowance, startTally, withinBudget } from "./budget.js";
import { correctionsOf, disused, handwrittenNotes, settleStated } from "./corrections.js";
import type { KnownElements } from "./like-lists.js";
import { authOf, PROVIDER_NAMES } from "./provider/auth.js";
import { endpointOf } from "./provider/endpoint.js";
import { linkFullNames } from "./provider/full-names.js";
import { linkResources } from "./provider/links.js";
import { shareParameters } from "./provider/shared.js";
import type { Call, Names, ProviderModel, Resource } from "./provider-model.js";
import { fieldQuestions, mayRaiseDoubts, type Subject } from "./questions.js";
import { buildDataSource } from "./resources/data-source.js";
import { buildHarmless } from "./resources/harmless.js";
import { withIam } from "./resources/iam.js";
import { addManagingAttributes } from "./resources/managing.js";
import { buildOperations, isRevocable, whyNoEphemeral } from "./resources/operations.js";
import { type Ambient, plainParams } from "./resources/parameters.js";
import { buildResource } from "./resources/resource.js";
import { hideCopies } from "./rules/derived-secrets.js";
import { freeName } from "./spelling.js";

export type * from "./provider-model.js";

type Given = Pick<Names, "attributes" | "keys" | "disused">;
const NONE_GIVEN: Given = { attributes: {}, keys: {} };

/** Builds the description of the provider. The attribute names in `given` stick. */
export function buildModel(decisions: Decisions, given: Given = NONE_GIVEN): ProviderModel {
  const { spec, provider } = decisions;
  const { auth, tokens, headers, ambient } = accessOf(decisions);
  const { objects, notes } = buildWithinBudget(decisions, ambient, given);
  const resources = objects.resources
    .flatMap(({ built, settings }, at) => {
      const { iam, deletion_policy = provider.deletion_policy } = decisions.resources[at]?.settings ?? {};
      const parts = withIam(built, iam);
      if (parts.length === 1) addManagingAttributes(built, settings, deletion_policy);
      return parts;
    })
    .sort((a, b) => compareText(a.name, b.name));
  const { actions, ephemerals } = buildOperations(decisions.verbs, (decided) =>
    withinBudget(
      600,
      300,
      (own) => buildResource(decided, startWalk(decided, "resources", new Map(), own), ambient, new Map(), []).built,
    ),
  );
  const revocable = resources.filter((one) => isRevocable(one) && decisions.verbs.isWanted(one.name));
  const corrections = correctionsOf(decisions, objects.resources, revocable);
  const stated = settleStated(corrections, given);
  const dataSources = objects.dataSources.map(({ built }) => built);
  // Each resource has a data source of its own name.
  const typeNames = new Set([...resources, ...dataSources].map(({ name }) => name));
  const resourceNames = new Set(resources.map(({ name }) => name));
  for (const source of dataSources.filter(({ name }) => resourceNames.has(name))) {
    source.name = freeName(`${source.name}_${source.items ? "list" : "details"}`, (name) => typeNames.has(name));
    typeNames.add(source.name);
  }
  dataSources.sort((a, b) => compareText(a.name, b.name));

  const taken = new Set([...PROVIDER_NAMES, ...tokens.map((token) => token.setting)]);
  const shared = shareParameters(resources, dataSources, provider, taken, [...actions, ...ephemerals]);
  linkResources([...resources, ...actions, ...ephemerals]);
  hideCopies([...resources, ...actions, ...ephemerals], dataSources);
  linkFullNames(resources);
  const server = endpointOf(spec, provider, new Set([...taken, ...shared.map(({ name }) => name)]));
  const title = spec.title.replace(/\s+/g, " ").trim() || provider.name;
  const about =
    provider.description ?? `Manages objects through ${/\bAPI\b/i.test(title) ? `the ${title}` : `the ${title} API`}.`;
  const keysById = (all: Decided<{ id: string }>[]) => sortedRecord(all.map(({ finding, key }) => [finding.id, key]));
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
    check: checkOf(decisions, ambient),
    resources,
    dataSources,
    ephemerals: [
      ...revocable.filter((one) => !whyNoEphemeral(one) && !ephemerals.some(({ name }) => name === one.name)),
      ...ephemerals,
    ],
    actions,
    isBeta: false,
    retired: { resources: [], dataSources: [] },
    spec,
    tests: decisions.tests,
    observed: decisions.observed,
    publish: decisions.publish,
    questions: questionsAbout(decisions, objects.resources),
    skipped: [
      ...decisions.skipped.filter(({ operation }) => !called.has(operation)),
      ...disused(objects.resources, decisions),
    ],
    corrections: corrections.map(({ key: _key, where: _where, ...correction }) => correction),
    notes: [...decisions.notes, ...notes, ...stated.notes, ...objects.resources.flatMap(handwrittenNotes)],
    names: {
      resources: keysById(decisions.resources),
      dataSources: keysById(decisions.dataSources),
      attributes: sortedRecord(named.map(({ built, names }) => [built.key, sortedRecord(names)])),
      keys: sortedRecord(resources.map(({ key, keys }) => [key, keys])),
      answered: [],
      disused: stated.disused,
    },
  };
}

/** The open questions of a new project, for a fraction of a model's cost. */
export function openQuestions(decisions: Decisions): Question[] {
  const doubtful = { ...decisions, resources: decisions.resources.filter(mayRaiseDoubts), dataSources: [] };
  return questionsAbout(
    decisions,
    buildWithinBudget(doubtful, accessOf(decisions).ambient, NONE_GIVEN).objects.resources,
  );
}

function questionsAbout(
  { questions, resources }: Decisions,
  all: { built: Resource; settings: Subject["settings"] }[],
): Question[] {
  // Nothing is asked about the fields of an object that may yet be left out.
  const subjects =
    questions[0]?.kind === "new" ? [] : all.map(({ built, settings }) => ({ resource: built, settings }));
  return [...questions, ...fieldQuestions(subjects, resources.length)];
}

/** What the provider adds to every call. */
function accessOf({ spec, provider }: Decisions) {
  const auth = authOf(spec, provider);
  const tokens = auth.flatMap((scheme) => (scheme.kind === "Token" ? [scheme] : []));
  const headers = new Map(Object.entries(provider.headers ?? {}).sort(byKey));
  const supplied = ["authorization", ...headers.keys(), ...tokens.map((token) => token.name)];
  const ambient: Ambient = { version: spec.version, supplied: new Set(supplied.map((name) => name.toLowerCase())) };
  return { auth, tokens, headers, ambient };
}

function buildWithinBudget(decisions: Decisions, ambient: Ambient, given: Given) {
  const apiObjects = findApiObjects(decisions);
  const own = <Value>(record: Readonly<Record<string, Value>>, key: string) =>
    Object.hasOwn(record, key) ? record[key] : undefined;
  const givenTo = (key: string) => new Map(Object.entries(own(given.attributes, key) ?? {}));
  const build = ({ resource, dataSource, docLength }: Allowance, isLast: boolean) => {
    const tally = startTally();
    const resources = [];
    for (const decided of decisions.resources) {
      const one = withinBudget(resource, docLength, (limits) => {
        const keys = own(given.keys, decided.key) ?? [];
        return buildHarmless(decisions.spec, decided, (safe) => {
          const walk = startWalk(safe, "resources", apiObjects, limits);
          return { ...buildResource(safe, walk, ambient, givenTo(safe.key), keys), settings: walk.settings };
        });
      });
      if (!tally.add(one.built) && !isLast) return undefined;
      resources.push(one);
    }
    const byId = new Map(resources.map(({ built }) => [built.finding.id, built]));
    const elements: KnownElements = new Map();
    const dataSources = [];
    for (const decided of decisions.dataSources) {
      const one = withinBudget(dataSource, docLength, (limits) => {
        const walk = startWalk(decided, "data_sources", apiObjects, limits);
        const listed = byId.get(decided.finding.of ?? "");
        return buildDataSource(decided, walk, ambient, givenTo(decided.key), listed, elements);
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
      `The API is so large that a resource is held to ${allowance.resource} attributes and a data source to ` +
      `${allowance.dataSource}; what lies deeper is free-form. Generate fewer resources to have them spelled out.`;
    return { objects, notes: index === 0 ? [] : [note] };
  }
  throw new Error("there is no allowance to build within");
}

function checkOf({ credentialCheck: operation }: Decisions, ambient: Ambient): Call | undefined {
  if (!operation) return undefined;
  const { id, method, path } = operation;
  return { operation: id, method, path, params: plainParams(operation, ambient), wrap: [], unwrap: [] };
}
