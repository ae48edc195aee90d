// A link that needs more than its key reads the rest from the object that it points to.
import type { Walk } from "../attributes/walk.js";
import { infer } from "../decisions.js";
import { placeholdersIn } from "../provider/links.js";
import type { Resource } from "../provider-model.js";
import { sentWithKey } from "../rules/link-targets.js";
import { terraformName } from "../spelling.js";
import { isInput } from "../tree.js";
import { callOf, type Wiring } from "./calls.js";

/** In a new link, the target's `id` is called as a reference to it is: `role_id`. */
export function withTargetKey({ target }: Walk, given: ReadonlyMap<string, string>, isNew: boolean) {
  const id = target?.key.sent?.[0];
  return target && id && isNew ? new Map([[id, terraformName(`${target.noun}_${id}`)], ...given]) : given;
}

export function linkTarget(walk: Walk, resource: Resource, wiring: Wiring): void {
  const { target } = walk;
  const key = target && wiring.identifiers.get(target.key.name);
  if (!key) return;
  const fields = infer(resource, key.id, "sent_with", sentWithKey(target)) ?? walk.settings.get(key)?.sent_with;
  if (!fields?.length) return;
  key.target = { read: callOf(target.read, "read", wiring), fields };

  const { create, read, delete: remove } = resource;
  const inPaths = [...create, read, remove].flatMap((call) => placeholdersIn(call?.path ?? ""));
  const subject = target.noun.replaceAll("_", " ");
  key.doc ??= `The ID of the ${subject}.`;
  for (const one of resource.attributes) {
    if (one === key || !isInput(one) || !fields.includes(one.wire.join(".")) || inPaths.includes(one.name)) continue;
    if (walk.settings.get(one)?.required) continue;
    one.is.delete("Required");
    one.is.add("Optional");
    one.doc = `${one.doc ?? `The ${one.name} of the ${subject}.`} If it is left out, it is read from the ${subject}.`;
    // The id alone tells one link from another.
    resource.keys = resource.keys.filter((name) => name !== one.name);
    if (read?.match?.includes(key.name)) read.match = read.match.filter((name) => name !== one.name);
  }
}
