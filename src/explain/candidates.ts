// The settings that might decide otherwise about an object or an attribute. `alternatives.ts` tries each.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { configSchema } from "../config/config-schema.js";
import { childOf, formsOf, sectionsOf } from "../config/schema-shape.js";
import type { ProviderModel } from "../model/provider-model.js";
import type { Setting } from "../shared/question.js";
import { type AnyDataSource, type AnyResource, sectionOf } from "./context.js";
import { choiceText, valueText } from "./decisions.js";
import type { ExplainedDecision } from "./explanation.js";
import { frozenBy, isRefused, onChangeOf } from "./on-change.js";
import { callsThatMayChange } from "./operations.js";
import { hiddenBy, type Site } from "./sites.js";

export interface Candidate {
  settings: Setting[];
  /** Words that can follow "Write this". */
  when: string;
}

/** By a setting and its value. A step's settings go without the step's name, which takes the place of `@`. */
const WHEN: Record<string, string> = {
  "sensitive: true": "if it can hold a secret",
  "sensitive: false": "if it never holds a secret",
  "immutable: true": "if the API cannot change it",
  "immutable: false": "if the update does change it",
  "on_change: replace": "if a change should replace the object",
  "on_change: refuse": "if a change should fail the plan instead of replacing the object",
  "create_option: true": "if it only says how to create the object",
  "create_option: false": "if it is a property of the object",
  "output: true": "if only the server sets it",
  "output: false": "if the API lets it be set",
  "list_update: false": "if those operations do not change this list",
  "exclusive_set: true": "to add a resource that manages all of an object's associations",
  "exclusive_set: false": "to leave out the resource that manages all of an object's associations",
  "volatile: false": "if an update leaves it as it is",
  "additive: false": "to manage the whole map, and remove the keys that others add",
  "server_keys: false": "if a key that is not configured should show as drift",
  "expand: true": "to keep every field of the embedded object",
  "type: string": "if it is plain text",
  "exclude: false": "to include it in the provider",
  "collection: ordered": "if its order matters",
  "collection: unordered": "if the API may return it in any order",
  "collection: set": "to make it a set",
  "on_destroy: forget": "if the object may stay behind in the API",
  "on_destroy: refuse": "if a destroy should fail",
  "on_destroy: reset": "if a destroy should reset the configured values",
  "read: false": "if the read operation does not return the object",
  "update: false": "if the update operation must not be called",
  "delete: false": "if the delete operation must not be called",
  "list: false": "if the list operation does not return these objects, or must not be called",
  "lookup: false": "if the object should be found only by its key",
  "status: false": "if there is no need to wait for the object's status",
  "job: false": "if the @ operation has finished by the time it responds",
  "mask: false": "if the update takes no list of the changed fields",
  'wrap: ""': "if the request of the @ is the object itself, with no envelope",
  'unwrap: ""': "if the response to the @ is the object itself, with no envelope",
  'field: ""': "if that field does not mark the object as deleted",
};

function candidate(path: string[], value: unknown, when?: string): Candidate {
  const usual = WHEN[`${path.at(-1)}: ${valueText(value)}`]?.replace("@", () => path.at(-2) ?? "");
  const otherwise =
    typeof value === "boolean" ? "to decide the other way" : `if ${choiceText(value)} is the right choice`;
  return { settings: [{ path, value }], when: when ?? usual ?? otherwise };
}

/** The values that the rule weighed, and those that the setting offers. */
export function otherValuesOf({ path, setting, value, by, inferred }: ExplainedDecision): Candidate[] {
  const schema = path.reduce<z.core.$ZodType | undefined>(
    (outer, key) => sectionsOf(outer).flatMap((section) => childOf(section, key) ?? [])[0],
    configSchema,
  );
  const offered = (schema ? formsOf(schema) : []).flatMap((form): unknown[] => {
    if (setting === "type" && value === "file") return ["string"];
    if (form instanceof z.ZodEnum) return setting === "kind" ? [] : form.options;
    if (form instanceof z.ZodLiteral) return [...form.values];
    return form instanceof z.ZodBoolean ? [!value] : /wrap$|^gone\.field$/.test(setting) ? [""] : [];
  });
  const weighed = inferred ? [inferred, ...(inferred.considered ?? [])] : [];
  return [...weighed.map((one) => one.value), ...offered]
    .filter((other) => !isDeepStrictEqual(other, value))
    .map((other) =>
      // Without its delete, an object may be read and keyed in another way. `on_destroy` leaves all that as it is.
      setting === "delete" && other === false && (by === "rule" || by === "release")
        ? candidate([...path.slice(0, -1), "on_destroy"], "refuse", WHEN["delete: false"])
        : candidate(path, other),
    );
}

/** What follows from the spec with no rule has no decision, and can be set otherwise all the same. */
export function candidatesFor(model: ProviderModel, owner: AnyResource | AnyDataSource, site: Site, isRead: boolean) {
  const section = sectionOf(model, owner);
  const set = ({ attribute }: Site, setting: string, value: unknown, when?: string): Candidate[] =>
    attribute.id.startsWith("+")
      ? []
      : [candidate([...section, "fields", attribute.path.join("."), setting], value, when)];
  const hider = hiddenBy(site);
  const secrecy = !hider && site.attribute.type === "Bool" ? [] : set(hider ?? site, "sensitive", !hider);
  if (isRead || !("keys" in owner)) return secrecy;

  const { is, type } = site.attribute;
  const onChange = onChangeOf(owner, site);
  const frozen = frozenBy(site) ?? site;
  if (onChange === null) return [...set(site, "output", false), ...secrecy];
  if (onChange === "none") return [...set(frozen, "create_option", false), ...secrecy];
  const order = type === "List" ? set(site, "collection", is.has("Ordered") ? "unordered" : "ordered") : [];
  if (onChange === "update") return [...set(site, "immutable", true), ...order, ...secrecy];
  return [
    ...callsThatMayChange(model, owner, frozen).flatMap(({ id }) => set(frozen, "update", id, `if ${id} changes it`)),
    ...set(frozen, "immutable", false, `if ${owner.operations.update ?? "an update"} does change it`),
    ...(frozen.attribute.is.has("NeverRead") ? set(frozen, "create_option", true) : []),
    ...(onChange === "refuse" && !isRefused(site) ? [candidate([...section, "on_destroy"], "forget")] : []),
    ...secrecy,
  ];
}
