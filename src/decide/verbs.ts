// Calls that leave no object to manage: actions, and those that issue or reveal a credential.

import type { ConfigFile } from "../config/parse-config.js";
import { authorOf, fail, within } from "../config/problems.js";
import { objectIn } from "../discover/bodies/envelopes.js";
import { fieldsOf } from "../discover/bodies/fields.js";
import { differences } from "../discover/clearer-names.js";
import type { ApiObject, FoundDataSource, Skipped } from "../discover/findings.js";
import { whyActs } from "../discover/hazards/acting.js";
import { whyReplaces } from "../discover/hazards/credentials.js";
import { describeObject } from "../discover/index.js";
import { append, isFixed, isVersion, nounOf, segmentsOf } from "../discover/routes.js";
import type { Operation, Spec } from "../load/spec.js";
import type { Correction } from "../shared/correction.js";
import { InputError } from "../shared/errors.js";
import { CREDENTIAL } from "../vocabulary/secrets.js";
import { isVerb, singularWords, words } from "../vocabulary/words.js";
import type { Configured, Verbs } from "./configured.js";
import { findOperation, operationLike } from "./operations.js";

/** A plan opens an ephemeral resource, and must not change a credential that is in use. */
const CHANGES = /regenerate|rotate|reset|renew|refresh|revoke|roll|recycle|update|verify|validate|check|delete/i;

/** The call's last words, after as many of the nouns before them: repo_restart. */
function verbName(operation: Operation, nouns = 1): string {
  const fixed = segmentsOf(operation).filter((one) => isFixed(one) && !isVersion(one.shape) && one.shape !== "actions");
  const named = fixed.slice(-nouns - 1).flatMap(({ shape }) => singularWords(shape));
  return (named.join("_") || "call").replace(/^(?=\d)/, "_");
}

/**
 * The unused verbs on an object, from which a person may choose actions. Those that would share a name are told apart
 * by their parents: queue_rule_reset and topic_rule_reset. Calls with the same words throughout are told apart by what else differs.
 */
export function possibleActions(spec: Spec, skipped: readonly Skipped[]): { name: string; operation: string }[] {
  const alike = new Map<string, Operation[]>();
  const verbs = unusedVerbs(spec, skipped);
  for (const verb of verbs) append(alike, verbName(verb), verb);
  const holders = new Map<string, Operation>();
  return verbs.map((verb) => {
    const others = alike.get(verbName(verb))?.filter((one) => verbName(one, Infinity) !== verbName(verb, Infinity));
    let nouns = 1;
    while (others?.some((other) => verbName(other, nouns) === verbName(verb, nouns))) nouns++;
    const wanted = verbName(verb, nouns);
    const rival = holders.get(wanted);
    const wishes = (rival ? differences(verb, rival) : []).map((phrase) => [wanted, ...phrase].join("_"));
    const name = wishes.find((wish) => /^\w+$/.test(wish) && !holders.has(wish)) ?? wanted;
    if (!holders.has(name)) holders.set(name, verb);
    return { name, operation: verb.id };
  });
}

function unusedVerbs(spec: Spec, skipped: readonly Skipped[]): Operation[] {
  const unused = new Set(skipped.map(({ operation }) => operation));
  return spec.operations.filter((operation) => {
    const last = segmentsOf(operation).at(-1)?.shape ?? "";
    const isOnObject = operation.path.includes("{") && isVerb(words(last)[0] ?? "");
    return (
      unused.has(operation.id) &&
      ["POST", "PUT"].includes(operation.method) &&
      isOnObject &&
      typeof describe(spec, operation) !== "string"
    );
  });
}

export function decideVerbs(
  spec: Spec,
  file: ConfigFile,
  skipped: readonly Skipped[],
  dataSources: readonly Pick<Configured<FoundDataSource>, "name" | "finding">[],
  released: ReadonlyMap<string, string>,
  isOpen: (name: string) => boolean,
): Verbs {
  const stated = (section: "actions" | "ephemerals") =>
    Object.entries(file.config[section] ?? {}).flatMap(([name, id]) => {
      if (id === false) return [];
      const origin = within(file, section, name);
      const object = describe(spec, findOperation(spec, id, origin));
      if (typeof object === "string") fail(origin, [], object);
      return { ...configured(name, object), decisions: [{ setting: "create", value: id, ...authorOf(origin, []) }] };
    });

  const unused = new Set(skipped.map(({ operation }) => operation));
  const issuing = spec.operations.filter(
    (one) => one.method === "POST" && unused.has(one.id) && !CHANGES.test(one.path),
  );
  const candidates = [
    ...[...released].flatMap(([name, id]) =>
      [operationLike(spec, id) ?? []].flat().map((operation) => ({ name, operation })),
    ),
    ...dataSources.flatMap(({ name, finding }) =>
      finding.isList ? [] : [{ name, operation: finding.read.operation }],
    ),
    ...issuing.map((operation) => ({ name: verbName(operation), operation })),
  ];
  const taken = new Set(Object.keys(file.config.ephemerals ?? {}));
  const corrections: Correction[] = [];
  const inferred = candidates.flatMap(({ name, operation }) => {
    const isReleased = released.has(name);
    const isCredential =
      CREDENTIAL.test(singularWords(nounOf(segmentsOf(operation))).join("_")) &&
      fieldsOf(objectIn(operation)?.schema).size > 0;
    const object = (isReleased || isCredential) && !taken.has(name) && isOpen(name) && describe(spec, operation);
    if (!object || typeof object === "string") return [];
    taken.add(name);
    const reason = operation.method === "GET" ? whyActs(spec, operation) : whyReplaces(spec, operation);
    if (reason) {
      corrections.push({ of: "ephemeral resource", name, role: "create", operation: operation.id, reason });
      return [];
    }
    return { ...configured(name, object), isInferred: !isReleased };
  });
  return {
    actions: stated("actions"),
    ephemerals: [...stated("ephemerals"), ...inferred],
    corrections,
    isWanted: (name) => isOpen(name) && file.config.ephemerals?.[name] === undefined,
  };
}

/** The call as an object that has nothing but a create, or why it cannot be made. */
function describe(spec: Spec, operation: Operation): ApiObject | string {
  try {
    const object = describeObject(spec, { name: "", kind: "singleton", creates: [{ operation }] });
    const answer = object.creates[0].job?.at.length === 0 ? undefined : objectIn(operation);
    const response = answer && { unwrap: answer.place, schema: answer.schema };
    const identifiers = object.identifiers.map((one) => ({ ...one, returned: undefined }));
    return {
      ...object,
      kind: "owned",
      identifiers,
      creates: [{ ...object.creates[0], response }],
      description: operation.summary,
    };
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

function configured(name: string, finding: ApiObject): Configured<ApiObject> {
  return {
    key: name,
    name,
    finding: { ...finding, name },
    settings: { immutable: true },
    decisions: [],
    field: () => ({}),
    fieldSources: () => [],
    hasFieldEntries: false,
  };
}
