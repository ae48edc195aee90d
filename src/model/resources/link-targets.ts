// A link that needs more than its key reads the rest from the object that it points to.
import type { ApiObject } from "../../discover/findings.js";
import { nounOf, segmentsOf } from "../../discover/routes.js";
import { singularWords } from "../../vocabulary/words.js";
import type { Walk } from "../attributes/walk.js";
import { infer } from "../decisions.js";
import { placeholdersIn } from "../provider/links.js";
import type { Resource } from "../provider-model.js";
import { sentWithKey } from "../rules/link-targets.js";
import { terraformName } from "../spelling.js";
import { isInput } from "../tree.js";
import { callOf, type Wiring } from "./calls.js";

type Names = ReadonlyMap<string, string>;

/** In a new link, the target's `id` is called as a reference to it is: `role_id`, or after the link where a parent has that name. */
export function withTargetKey(
  { target }: Walk,
  { creates, identifiers }: ApiObject,
  given: Names,
  isNew: boolean,
): Names {
  const id = target?.key.sent?.[0];
  if (!target || !id || !isNew) return given;
  const name = [target.noun, singularWords(nounOf(segmentsOf(creates[0].operation))).join("_")]
    .map((noun) => terraformName(`${noun}_${id}`))
    .find((wish) => !identifiers.some((one) => terraformName(one.name) === wish));
  return name ? new Map([[id, name], ...given]) : given;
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
