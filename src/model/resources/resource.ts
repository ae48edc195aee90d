import type { Configured } from "../../decide/configured.js";
import { fieldUpdateSettings } from "../../decide/field-updates.js";
import type { ApiObject } from "../../discover/findings.js";
import { saysRequired } from "../../discover/keys/address-parts.js";
import { isIdLike } from "../../discover/keys/keys.js";
import type { Parameter } from "../../load/spec.js";
import { compareText } from "../../shared/order.js";
import { linkFiles, partsOf } from "../attributes/files.js";
import { findAttribute, linkAttributes, nameAttributes, RESERVED, wordRemarks } from "../attributes/naming.js";
import { newAttribute, type Walk } from "../attributes/walk.js";
import { infer } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, Call, Resource, Trait } from "../provider-model.js";
import { shapingParameter } from "../rules/create-options.js";
import { withIncluded } from "../rules/json-api.js";
import { inWords, placeText, spellingOf } from "../spelling.js";
import { isInput } from "../tree.js";
import { carriedBy, type Use, withConstants } from "./bodies.js";
import { callOf, duration, type Wiring } from "./calls.js";
import { BESIDE_FIELD, keySearch } from "./identifiers.js";
import { linkTarget, withTargetKey } from "./link-targets.js";
import { widest } from "./lists.js";
import { linkStandIns } from "./nested-keys.js";
import {
  fallbackOf,
  looseParameters,
  needsValue,
  noteDefault,
  type ProviderParameters,
  parameterAttribute,
  takesValue,
} from "./parameters.js";
import { mainUpdate, rootAttributes } from "./root.js";
import { supplyCompanions, withSetter } from "./setters.js";

const KINDS = { owned: "Owned", singleton: "Singleton", association: "Association" } as const;
const DESTROYS = { forget: "Forget", refuse: "Refuse", reset: "Reset" } as const;

export function buildResource(
  configured: Configured<ApiObject>,
  walk: Walk,
  providerParameters: ProviderParameters,
  given: ReadonlyMap<string, string>,
  givenKeys: readonly string[],
): { built: Resource; names: Map<string, string>; wiring: Wiring } {
  const { finding, settings } = configured;
  const uses = usesOf(configured, walk);
  const update = uses.find((use) => use.purpose === "update" && !use.partial)?.step;
  const fieldUpdates = uses.filter((use) => use.partial).map((use) => use.step);

  const root = rootAttributes(walk, finding, update, fieldUpdates);
  const suppliers = supplyParameters(walk, root.attributes, uses, providerParameters);
  const companions = supplyCompanions(walk, root.attributes, root.identifiers, uses, finding);
  const supplied = [...root.attributes, ...suppliers.values(), ...companions.values()];
  const attributes = withConstants(walk, [...new Set(supplied)], uses);
  const reserved = new Set([...RESERVED, "timeouts", ...(settings.id_format === undefined ? [] : ["id"])]);
  const keys = finding.keys.flatMap((key) => root.identifiers.get(key) ?? []);
  const wished = withTargetKey(walk, finding, given, givenKeys.length === 0);
  const names = nameAttributes(walk, attributes, { given: withKeys(wished, givenKeys, keys, attributes), reserved });
  linkAttributes(walk, attributes);
  linkFiles(walk, attributes, keys);
  linkStandIns(attributes);

  const spanning = new Set(finding.identifiers.filter((one) => one.spansSegments).map((one) => one.name));
  const wiring: Wiring = {
    providerParameters,
    identifiers: root.identifiers,
    spanning,
    suppliers,
    read: finding.read?.operation,
  };
  const calls = (purpose: Use["purpose"]): Call[] =>
    uses.flatMap((use) => {
      if (use.purpose !== purpose) return [];
      const call = callOf(use.step, purpose, wiring, use.settings);
      if (purpose === "create") Object.assign(call, keySearch(finding, root.identifiers, use.settings));
      // Such a body is made of the call's parameters.
      if (use.step.arguments && use.constants.length === 0) return call;
      const carried = call.body && carriedBy(walk, use, uses, attributes, [...root.identifiers.values()]);
      if (use.partial && !carried?.some(isInput)) return [];
      if (use.step.setter) return { ...withSetter(call, use, companions), only: carried?.map(({ name }) => name) };
      const needsBody = use.step.operation.body?.required || call.params.some((param) => param.in === "Body");
      // An empty list would read as no limit at all, except in a delete, which carries only what is listed.
      if (carried?.length === 0 && purpose === "delete" && needsBody) return { ...call, wrap: [], only: [] };
      if (carried?.length === 0)
        return { ...call, body: undefined, contentType: undefined, fields: undefined, wrap: [] };
      return { ...call, parts: partsOf(use.step, call, attributes), only: carried?.map((attribute) => attribute.name) };
    });
  const template = (text: string, setting: string) =>
    text.replace(/\{(\+?)([^{}]+)\}/g, (_, plus: string, name: string) => {
      return `{${plus}${(root.identifiers.get(name) ?? findAttribute(walk, attributes, name, setting)).name}}`;
    });

  const id = settings.id_format === undefined ? undefined : template(settings.id_format, "id_format");
  const updates = calls("update");
  const { softDelete } = finding;
  const statuses = settings.gone?.statuses ?? [];
  const resource: Resource = {
    key: configured.key,
    name: configured.name,
    tag: finding.tag,
    finding,
    decisions: [...configured.decisions, ...walk.decisions],
    operations: {
      creates: finding.creates.map((step) => step.operation.id),
      read: finding.read?.operation.id,
      update: update?.operation.id,
      fieldUpdates: updates.map((call) => call.operation).filter((operation) => operation !== update?.operation.id),
      delete: finding.delete?.operation.id,
    },
    doc: settings.description ?? resourceDoc(configured, walk.limits.docLength),
    notes: settings.notes ?? [],
    warnings: settings.warnings ?? [],
    links: Object.entries(settings.links ?? {})
      .map(([title, url]) => ({ title, url }))
      .sort((a, b) => compareText(a.title, b.title)),
    deprecated: deprecation(
      settings.deprecated,
      finding.creates.every((step) => step.operation.deprecated),
    ),
    kind: KINDS[finding.kind],
    create: calls("create"),
    read: calls("read")[0],
    update: updates,
    delete: calls("delete")[0],
    lists: [],
    onDestroy: settings.on_destroy && DESTROYS[settings.on_destroy],
    adoptExisting: settings.adopt_existing,
    keys: keys.map(({ name }) => name),
    importFormats: (settings.import_formats ?? []).map((format) => template(format, "import_formats")),
    id,
    status: finding.status,
    gone:
      softDelete || statuses.length > 0
        ? { statuses, at: softDelete?.at, values: softDelete?.values ?? [] }
        : undefined,
    retryStatuses: settings.retry_statuses ?? [],
    mutex: settings.mutex === undefined ? undefined : template(settings.mutex, "mutex"),
    timeouts: Object.fromEntries(
      Object.entries(settings.timeouts ?? {}).flatMap(([step, text]) =>
        typeof text === "string" ? [[step, duration(text)]] : [],
      ),
    ),
    renamedFrom: settings.renamed_from,
    formerly: [],
    aliases: [],
    upgrades: [],
    handwritten: settings.handwritten,
    attributes: id === undefined ? attributes : [...attributes, formattedId(walk, id)],
    remarks: wordRemarks(walk, attributes),
  };
  if (resource.read && finding.read) resource.read = withIncluded(resource.read, finding.read, attributes);
  if (resource.read?.match && finding.read)
    resource.read = widest(resource.read, finding.read, finding, (settings.read || undefined)?.query);
  linkTarget(walk, resource, wiring);
  return { built: resource, names, wiring };
}

/** A key keeps its name when its id changes: the spec renames its parameter, or a field comes to its place or goes. */
function withKeys(given: ReadonlyMap<string, string>, names: readonly string[], keys: Attribute[], all: Attribute[]) {
  const kept = new Map(given);
  const isInUse = (name: string) => all.some(({ id }) => (given.get(id) ?? id) === name);
  const wasBesideField = (name: string) =>
    [...given].some(([id, its]) => its === name && id.startsWith(BESIDE_FIELD) && !all.some((one) => one.id === id));
  for (const [at, { id, path }] of names.length === keys.length ? keys.entries() : []) {
    const name = names[at] as string;
    if (id.startsWith(BESIDE_FIELD) && !given.has(id)) {
      if (given.get(placeText(path)) === name) kept.delete(placeText(path));
      kept.set(id, name);
    } else if (wasBesideField(name) || (id.startsWith("{") && !given.has(id) && !isInUse(name))) kept.set(id, name);
  }
  // Where one key took over the entry that two shared, the other keeps its own name too.
  for (const [at, { id }] of keys.entries()) if (given.has(id) && !kept.has(id)) kept.set(id, names[at] as string);
  return kept;
}

function usesOf({ finding, settings }: Configured<ApiObject>, walk: Walk): Use[] {
  const update = mainUpdate(finding, walk);
  const forCreate = (index: number) => settings.create?.[settings.create.length === 1 ? 0 : index];
  // The create's settings hold for it in its other role too.
  const forUpdate = settings.update || (update?.operation === finding.creates[0].operation ? forCreate(0) : undefined);
  const named = Object.values(settings.fields ?? {}).map((field) => field.update);
  const uses: (Omit<Use, "constants"> | undefined)[] = [
    ...finding.creates.map((step, index) => ({ step, purpose: "create" as const, settings: forCreate(index) })),
    finding.read && { step: finding.read, purpose: "read", settings: settings.read || undefined },
    update && { step: update, purpose: "update", settings: forUpdate },
    ...finding.fieldUpdates
      .filter(({ operation }) => !settings.immutable || named.includes(operation.id))
      .map((step) => ({
        step,
        purpose: "update" as const,
        settings: fieldUpdateSettings(settings, step.operation.id),
        partial: true,
      })),
    finding.delete && { step: finding.delete, purpose: "delete", settings: settings.delete || undefined },
  ];
  return uses
    .filter((use) => use !== undefined)
    .map(({ step, purpose, settings, partial }) => ({ step, purpose, settings, partial, constants: [] }));
}

/** Finds or makes the attribute for each query and header parameter that needs a value from the user. */
function supplyParameters(
  walk: Walk,
  roots: Attribute[],
  uses: Use[],
  providerParameters: ProviderParameters,
): Map<Parameter, Attribute> {
  const suppliers = new Map<Parameter, Attribute>();
  const wanted = uses.flatMap((use) =>
    looseParameters(use.step, providerParameters, use.settings)
      .filter((parameter) => takesValue(parameter, providerParameters))
      .map((parameter) => ({ parameter, purpose: use.purpose, step: use.step })),
  );
  if (wanted.length === 0) return suppliers;
  const known = new Map(roots.map((root) => [spellingOf(root.path.join(".")), root]));
  for (const { parameter, purpose, step } of wanted) {
    const spelling = spellingOf(parameter.name);
    const namesake = known.get(spelling);
    // An optional parameter becomes an attribute only when the settings ask for it, or it is an id that the create needs.
    const entry = walk.configured.settings.fields?.[parameter.name];
    const asked = namesake ? walk.settings.get(namesake)?.url_only : entry?.url_only || entry?.create_option;
    const isNeeded =
      purpose === "create" && !namesake && isIdLike(parameter.name) && saysRequired(parameter.description);
    if (!parameter.required && !asked && !isNeeded) continue;
    const usual = fallbackOf(parameter, providerParameters);
    // A list that stands in for the read must show the object whatever is configured.
    const narrowsList = purpose === "read" && step.match && !namesake?.is.has("CreateOnly");
    if (usual !== undefined && (narrowsList || (namesake && !isInput(namesake)))) continue;
    if (namesake && (isInput(namesake) || purpose !== "create")) {
      suppliers.set(parameter, namesake);
      continue;
    }
    const purposes = wanted.filter((one) => spellingOf(one.parameter.name) === spelling).map((one) => one.purpose);
    // What only the delete's body asks for, such as who takes over, may not be known until then.
    const canWait = purpose === "delete" && parameter.in === "body" && step.request?.wrap.length === 0;
    const isRequired = wanted.some(
      (one) => spellingOf(one.parameter.name) === spelling && needsValue(one.parameter, providerParameters),
    );
    const traits: Trait[] = [
      parameter.required && isRequired && !canWait ? "Required" : "Optional",
      "URLOnly",
      "NeverRead",
    ];
    // A header says who asks or how, not what for. A query that the read needs too is part of the address.
    const shapesObject = purposes.includes("create") && (purposes.includes("read") || !purposes.includes("update"));
    if (parameter.in !== "header" && parameter.in !== "cookie" && shapesObject) traits.push("CreateOnly");
    const attribute = parameterAttribute(walk, parameter, namesake ? `{${parameter.name}}` : parameter.name, traits);
    if (!attribute) continue;
    if (traits.includes("CreateOnly") && !attribute.is.has("CreateOption")) {
      infer(walk, attribute.id, "create_option", shapingParameter(attribute, purposes.includes("read")));
    }
    if (!isRequired) noteDefault(walk, attribute, parameter, usual);
    if (canWait && isRequired) {
      attribute.expected = true;
      attribute.doc = `${attribute.doc?.replace(/\.?$/, ". ") ?? ""}It must be set and applied before a destroy.`;
    }
    known.set(spelling, attribute);
    suppliers.set(parameter, attribute);
  }
  return suppliers;
}

function formattedId(walk: Walk, format: string): Attribute {
  const attribute = newAttribute(walk, "{}", ["id"], [], ["Output", "NeverRead"]);
  return { ...attribute, name: "id", doc: `The object's ID, in the form \`${format}\`.` };
}

const ABOUT_A_CALL =
  /^(list|get|show|create|update|description of|successful|response)\b|^[^.]* (operation|response)\.$/i;

function resourceDoc({ finding, name }: Configured<ApiObject>, limit: number): string {
  const subject = inWords(name);
  const article =
    finding.kind === "singleton"
      ? "the"
      : /^([aeio]|u(?!s|ni)|(?!MAC|SAML|SID)[AFHILMOS][A-Z])/.test(subject)
        ? "an"
        : "a";
  const described = summarise(finding.description, limit)?.replace(/(?<![.!?…])$/, ".");
  // A comment on a type in the server's code starts with the type's name, and tells a user nothing.
  const type = finding.read?.response?.schema.name;
  const ofCall = finding.description === finding.creates[0].operation.summary;
  const useful =
    described?.includes(" ") && !described.startsWith(`${type} `) && !ofCall && !ABOUT_A_CALL.test(described);
  return `Manages ${article} ${subject}.${useful ? ` ${described}` : ""}`;
}

export function deprecation(stated: string | undefined, inSpec: boolean): string | undefined {
  return (stated ?? (inSpec ? "The API has deprecated this operation." : "")) || undefined;
}
