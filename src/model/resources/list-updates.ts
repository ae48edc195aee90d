// Gives a list that no update carries the calls that change it, so that a change neither replaces the object nor is refused.
import type { FieldSettings, ResourceSettings, StepSettings } from "../../config/config-schema.js";
import { within } from "../../config/problems.js";
import { withStepSettings } from "../../decide/behaviour.js";
import type { Configured, ConfiguredApi } from "../../decide/configured.js";
import { operationLike } from "../../decide/operations.js";
import type { ApiObject } from "../../discover/findings.js";
import { variantLinksOf } from "../../discover/variant-links.js";
import type { Inference } from "../../shared/decision.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { infer, overrule } from "../decisions.js";
import { itemCallOf, itemStepOf } from "../provider/links.js";
import type { Attribute, ListUpdate, Resource } from "../provider-model.js";
import { type Linked, type Listed, linkedBy, mayBeElement, replacementsOf } from "../rules/list-updates.js";
import { samePlace } from "../spelling.js";
import { childrenOf, isFile, isInput, listCallsOf } from "../tree.js";
import { callOf, type Wiring, waitsOf } from "./calls.js";
import { isPlainLink, needsValues } from "./element-calls.js";
import { gapsOf } from "./gaps.js";

export interface WithSettings {
  built: Resource;
  wiring: Wiring;
  settings: ReadonlyMap<Attribute, FieldSettings>;
}

/** `build` makes a resource of a link that the provider does not have. A list does not depend on which others it has. */
export function addListUpdates(
  api: ConfiguredApi,
  all: WithSettings[],
  build: (link: Configured<ApiObject>) => Resource,
) {
  const kept = new Map(all.map(({ built }) => [built.finding, built]));
  const findings = [...kept.keys(), ...api.leftOut, ...variantLinksOf(api.spec)];
  const linkOf = memoizeWeakly((finding: ApiObject) => kept.get(finding) ?? build(unconfigured(finding)));

  for (const [at, one] of all.entries()) {
    const { built: owner } = one;
    const item = owner.kind === "Association" ? undefined : itemCallOf(owner);
    const step = item && itemStepOf(owner);
    const lists = owner.attributes.filter((list) => isOpen(list, one.settings.get(list), api.resources[at]?.settings));
    if (!item || !step || lists.length === 0) continue;
    const stale = new Set(gapsOf(owner).map(({ text }) => text));

    for (const list of lists as Listed["list"][]) {
      const find = (stated?: readonly string[]): Linked | undefined => {
        const listed = { owner, item, step, list, isStated: stated !== undefined };
        const links = findings.filter((finding) => finding !== owner.finding && mayBeElement(listed, finding));
        return [
          ...replacing(api, one.wiring, listed),
          ...links.map(linkOf).flatMap((link) => (isPlainLink(link) && linkedBy(listed, link)) || []),
        ].find(({ update }) => !stated || isNamed(update, stated));
      };
      const found = find();
      const stated = one.settings.get(list)?.list_update;
      infer(owner, list.id, "list_update", found && inference(api, found.update));
      const chosen = stated === undefined ? found : stated && find(stated.map((call) => stepOf(call).operation));
      if (!chosen) continue;
      setWaits(api, api.resources[at], one, list, chosen.update);
      apply(owner, list, chosen, one.settings.get(list) ?? {});
    }
    if (lists.some(({ listUpdate }) => listUpdate))
      owner.remarks = [...owner.remarks.filter(({ text }) => !stale.has(text)), ...gapsOf(owner)];
  }
}

/** A list that only a create takes or that is only read, where the settings have not said so. */
function isOpen(list: Attribute, own: FieldSettings = {}, { immutable, update }: ResourceSettings = {}): boolean {
  const { is, type, elem } = list;
  if ((type !== "List" && type !== "Set") || !elem || isFile(list) || list.format || own.output || own.immutable)
    return false;
  if (own.list_update === undefined && (immutable || update === false)) return false;
  if ((["Immutable", "CreateOption", "URLOnly", "Parent", "Whole", "Echoed"] as const).some((one) => is.has(one)))
    return false;
  return isInput(list) ? is.has("CreateOnly") : is.has("Output") && !is.has("NeverRead") && elem.type !== "Object";
}

function unconfigured(finding: ApiObject): Configured<ApiObject> {
  const { name } = finding;
  const fields = { field: () => ({}), fieldSources: () => [], hasFieldEntries: false };
  return { finding, key: name, name, settings: {}, decisions: [], ...fields };
}

function replacing(api: ConfiguredApi, wiring: Wiring, listed: Listed): Linked[] {
  return replacementsOf(api.spec, listed).flatMap((step) => {
    // Where the call is a resource too, it is made as it is there.
    const own = api.resources.find(({ finding }) => finding.creates[0].operation === step.operation);
    const settings: StepSettings | undefined = own?.settings.update || own?.settings.create?.[0];
    const job = own ? own.finding.creates[0].job && step.job : step.job;
    return needsValues(step, wiring, settings)
      ? []
      : { update: { replace: callOf({ ...step, job }, "update", wiring, settings) } };
  });
}

const operationsOf = (update: ListUpdate) => listCallsOf({ ...update, change: undefined }).map((one) => one.operation);

type Stated = Exclude<FieldSettings["list_update"], false | undefined>[number];
const stepOf = (stated: Stated) => (typeof stated === "string" ? { operation: stated } : stated);

/** The call that changes an element need not be named. */
function isNamed(update: ListUpdate, stated: readonly string[]): boolean {
  const operations = operationsOf(update);
  return [operations, [...operations, update.change?.call.operation]].some((one) => String(one) === String(stated));
}

/** Lays what `list_update` says of each call over what the call has from its link. */
function setWaits(
  { spec }: ConfiguredApi,
  configured: Configured<ApiObject> | undefined,
  one: WithSettings,
  list: Attribute,
  update: ListUpdate,
) {
  const schemas = Object.values(list.schemas).filter((schema) => schema !== undefined);
  for (const [at, stated] of (one.settings.get(list)?.list_update || []).entries()) {
    if (typeof stated === "string") continue;
    const source = configured?.fieldSources(list.path, schemas).findLast(({ settings }) => settings.list_update);
    const call = listCallsOf(update).find(({ operation }) => operation === stated.operation);
    const operation = operationLike(spec, stated.operation);
    if (!source || !call || !operation) continue;
    const origin = within(source.origin, "list_update", at);
    const step = withStepSettings(spec, one.built.finding, { operation, bindings: new Map() }, stated, origin);
    const { job, ...waits } = waitsOf(step, one.wiring, stated);
    Object.assign(call, waits, stated.job !== undefined && { job });
  }
}

function inference({ spec }: ConfiguredApi, update: ListUpdate): Inference<string[]> {
  const value = operationsOf(update);
  return {
    rule: update.replace ? "list-replaced" : "list-elements",
    value,
    confidence: "likely",
    evidence: update.replace
      ? `${value[0]} is named after the list, and takes all of it`
      : `${value[0]} adds an element to the list, and ${value[1]} removes one`,
    pointer: operationLike(spec, value[0] ?? "")?.pointer,
  };
}

function apply(owner: Resource, list: Attribute, { update, parameter, shown }: Linked, settings: FieldSettings): void {
  const { is, id } = list;
  if (is.has("Ordered") && !update.replace) {
    // Such calls cannot put an element in its place.
    if (settings.collection) return;
    is.delete("Ordered");
    const evidence = `${update.add?.call.operation} gives an element no position`;
    const inferred = { rule: "list-elements", value: "unordered", confidence: "likely", evidence } as const;
    overrule(owner, { attribute: id, setting: "collection", value: inferred.value, by: "rule", inferred });
  }
  list.listUpdate = update;
  // An example has to fit the path too.
  if (parameter?.format && list.elem?.type === "String")
    list.elem.schemas = { ...list.elem.schemas, create: parameter };
  is.delete("CreateOnly");
  // To change such a field would delete the element, with nothing in the plan to say so.
  for (const field of update.deletes ? childrenOf(list) : []) {
    const isChanged = update.change?.call.only?.includes(field.name) || update.keys?.includes(field.name);
    if (isInput(field) && !isChanged) field.is.add("CreateOnly");
  }
  if (is.delete("Output")) {
    is.delete("Volatile");
    is.add("Optional").add("UpdateOnly");
    list.changesWith = undefined;
  }
  for (const field of [update.add, update.remove].flatMap((one) => one?.fields ?? []))
    field.quoted &&= owner.attributes.find(({ name }) => name === field.from)?.type === "Integer" || undefined;

  if (!shown) return;
  if (is.has("NeverRead") && list.elem?.type !== "Object" && settings.never_read === undefined) {
    is.delete("NeverRead");
    Object.assign(list, { readAs: shown.place, pick: shown.pick });
  }
  for (const output of owner.attributes) {
    if (output.is.has("Output") && samePlace(output.wire.slice(0, 1), shown.place.slice(0, 1)))
      output.changesWith = [...(output.changesWith ?? []), list.name];
  }
}
