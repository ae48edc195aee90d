// The one check on a finished resource's calls, whichever rule, extension or setting proposed them.

import type { Configured } from "../../decide/configured.js";
import { fieldUpdateSettings } from "../../decide/field-updates.js";
import type { ApiObject, Step } from "../../discover/findings.js";
import { whyActs } from "../../discover/hazards/acting.js";
import { whyUnkeyed } from "../../discover/hazards/addressing.js";
import type { Carried, Write } from "../../discover/hazards/carried.js";
import { whyNoCreate } from "../../discover/hazards/hazards.js";
import { parametersIn } from "../../discover/routes.js";
import { saysCreate } from "../../discover/rules/updates.js";
import type { Spec } from "../../load/spec.js";
import type { Harm } from "../../shared/correction.js";
import { words } from "../../vocabulary/words.js";
import { enforce } from "../decisions.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, Call, Resource } from "../provider-model.js";
import { schemaOf } from "../rules/evidence.js";
import { keyInBody } from "../rules/keys.js";
import { isInput } from "../tree.js";
import { isSent } from "./bodies.js";
import { finalDecisions } from "./call-decisions.js";
import type { Wiring } from "./calls.js";
import { gapsOf, replaces } from "./gaps.js";
import { listsOf } from "./lists.js";

export interface Built {
  built: Resource;
  wiring: Wiring;
}

/** Builds a resource without the calls that could harm another object or change something during a plan. */
export function buildHarmless<Result extends Built>(
  spec: Spec,
  configured: Configured<ApiObject>,
  build: (configured: Configured<ApiObject>) => Result,
): Result & { harms: Harm[] } {
  const first = build(configured);
  const harms = harmsOf(spec, configured, first);
  const updates = harms.filter(({ role }) => role === "update").map(({ operation }) => operation);
  // What only such an update could change must now replace the object.
  const result = updates.length > 0 ? build(withoutUpdates(configured, first.built, updates)) : first;
  const resource = result.built;
  for (const { role, reason } of harms) {
    if (role === "create") resource.whyNoCreate = `${reason} If it does create, name it as "create" in tfsmith.yaml.`;
    if (role === "delete") resource.whyNoDelete = reason;
    if (role === "read" || role === "delete") {
      resource[role] = undefined;
      resource.operations[role] = undefined;
    }
  }
  harms.push(...freezeKeys(result));
  const inferred = listsOf(spec, resource, result.wiring);
  const { lists } = resource.finding;
  resource.lists = lists ? listsOf(spec, resource, result.wiring, lists) : inferred;
  resource.decisions = finalDecisions(spec, resource, harms, inferred);
  resource.remarks.push(...gapsOf(resource));
  return { ...result, harms };
}

function harmsOf(spec: Spec, { finding, settings, decisions }: Configured<ApiObject>, result: Built): Harm[] {
  const { read, update, delete: remove } = result.built;
  const harms: Harm[] = [];
  const add = (role: Harm["role"], call: Call | undefined, reason: string | undefined) => {
    if (call && reason) harms.push({ role, operation: call.operation, reason });
  };
  const unkeyed = (purpose: Write["purpose"], call: Call | undefined, step: Step | undefined) => {
    const stated = settings[purpose] || undefined;
    const own = call && purpose === "update" ? fieldUpdateSettings(settings, call.operation) : undefined;
    if (!call || !step || (own?.allow_unkeyed ?? stated?.allow_unkeyed)) return undefined;
    return whyUnkeyed(spec, finding, { purpose, step, carried: carriedBy(call, step, purpose, result) });
  };

  const acts = finding.read && whyActs(spec, finding.read.operation);
  // A PUT that says that it creates is safe where a read comes first, and so is one that somebody vouches for.
  const isGuarded = read && !acts && finding.kind !== "singleton" && saysCreate(finding.creates[0].operation);
  const isKept = decisions.some(({ setting, by }) => setting === "create" && by === "release");
  const isVouched = (settings.create?.[0]?.operation !== undefined && !isKept) || settings.adopt_existing;
  const takesOver = isGuarded || isVouched ? undefined : whyNoCreate(spec, finding);
  add("create", result.built.create[0], takesOver);
  add("read", read, acts);
  const updates = [finding.update, ...finding.fieldUpdates, finding.creates[0]];
  for (const call of update) {
    const step = updates.find((one) => one?.operation.id === call.operation);
    add("update", call, unkeyed("update", call, step));
  }
  const notOurs = takesOver && `${finding.id} may have taken over an object that was already there.`;
  add("delete", remove, unkeyed("delete", remove, finding.delete) ?? notOurs);
  return harms;
}

/** An update that finds the object by a key in its body would, with a new key, overwrite another object. */
function freezeKeys({ built, wiring }: Built): Harm[] {
  const { finding, update } = built;
  const keys = finding.identifiers.flatMap(({ name, role }) => (role === "key" && wiring.identifiers.get(name)) || []);
  const hasKey = ({ path, params }: Call) =>
    keys.some(({ name }) => placeholdersIn(path).includes(name) || params.some(({ from }) => from === name));
  const operation = update.find((call) => !hasKey(call))?.operation;
  if (operation === undefined || keys.some(({ is }) => is.has("Output"))) return [];
  return keys
    .filter((key) => isInput(key) && !replaces(key))
    .map((key): Harm => {
      key.is.add("Immutable");
      enforce(built, key.id, "immutable", keyInBody(operation, schemaOf(key)?.pointer));
      const reason = `${operation} finds the object by ${key.name}, so with a new one it would change another object.`;
      return { role: "update", operation, attribute: key.name, reason };
    });
}

/** What the runtime puts into the request. */
function carriedBy(
  call: Call,
  step: Step,
  purpose: Write["purpose"],
  { built, wiring: { identifiers } }: Built,
): Carried[] {
  const identifierOf = (name: string | undefined) =>
    name === undefined ? undefined : built.finding.identifiers.find((one) => identifiers.get(one.name)?.name === name);
  const names = parametersIn(step.operation.path);
  const inPath = placeholdersIn(call.path).map(
    (name, at): Carried => ({ name: names[at] ?? name, in: "path", identifier: identifierOf(name) }),
  );
  const inParams = call.params.map(
    ({ name, from, default: usual, in: place }): Carried => ({
      name,
      in: place === "Body" ? "body" : "query",
      identifier: identifierOf(from),
      isConstant: from === undefined || usual !== undefined,
    }),
  );
  // A patch holds what has changed, which a key has not.
  const isKept = ({ is }: Attribute) =>
    purpose === "delete" ||
    (call.body !== "JSONPatch" && (is.has("Echoed") || (call.mask ? is.has("Required") : call.body !== "MergePatch")));
  const inBody = (call.body && (call.only || !step.arguments) ? built.attributes : [])
    .filter((one) => (call.only ? call.only.includes(one.name) : isSent(one, purpose)) && isKept(one))
    // `new_name` says what the key becomes, and not which object is meant.
    .filter((one) => purpose === "delete" || words(one.updateAs?.at(-1) ?? "")[0] !== "new")
    .map(
      (one): Carried => ({
        name: ((purpose === "update" && one.updateAs) || one.wire).at(-1) ?? "",
        in: "body",
        identifier: identifierOf(one.name),
        isConstant: one.is.has("Constant"),
      }),
    );
  return [...inPath, ...inParams, ...inBody];
}

function withoutUpdates(configured: Configured<ApiObject>, built: Resource, harmful: string[]): Configured<ApiObject> {
  const { finding, settings } = configured;
  const isMain = harmful.includes(built.operations.update ?? "");
  return {
    ...configured,
    finding: {
      ...finding,
      update: isMain ? undefined : finding.update,
      fieldUpdates: finding.fieldUpdates.filter(({ operation }) => !harmful.includes(operation.id)),
    },
    settings: isMain ? { ...settings, update: false } : settings,
    field(path, schemas) {
      const stated = configured.field(path, schemas);
      return harmful.includes(stated.update ?? "") ? { ...stated, update: undefined } : stated;
    },
  };
}
