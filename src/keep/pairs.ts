// The rules guess which field of one call is which of another, and what is a reference. Against a release, all that follows
// from such a guess is a guess too, although it looks like a change in the spec's structure.
import type { Attribute } from "../model/provider-model.js";
import { placeText } from "../model/spelling.js";
import { descend, isInput } from "../model/tree.js";
import { inferenceOn, type Since } from "./since.js";

/** The setting by which an input that a call lacked at the release is now found in that call. */
export function newPairing(since: Since, was: Attribute, now: Attribute): "read_as" | "update_as" | undefined {
  if (!isInput(was) || !isInput(now)) return undefined;
  const gained = (trait: "NeverRead" | "CreateOnly" | "UpdateOnly") => was.is.has(trait) && !now.is.has(trait);
  const isGuessed = (setting: string) => inferenceOn(since, now.id, setting)?.confidence === "guess";
  if (gained("NeverRead") && isGuessed("read_as")) return "read_as";
  const isNested = gained("UpdateOnly") && now.wire.length > was.wire.length;
  return isNested || (gained("CreateOnly") && isGuessed("update_as")) ? "update_as" : undefined;
}

/** Whether a released attribute has gone only because an input now stands for it, or for something inside it. */
export function isClaimed({ id }: Attribute, roots: readonly Attribute[]): boolean {
  return descend(roots).some((one) => {
    const parent = one.path.slice(0, -1);
    // The places of a flattened field start at the object that it has left.
    if (!isInput(one) || one.wire[0] === parent.at(-1)) return false;
    const places = [one.wire.length > 1 ? one.wire : [], one.updateAs ?? [], one.readAs ?? []];
    return places.some((place) => place.length > 0 && `${placeText([...parent, ...place])}/`.startsWith(`${id}/`));
  });
}

/** Whether a rule has made an input of a read-only field, here or inside, or has added an output that the spec lacks. */
export function isOpened(since: Since, now: Attribute): boolean {
  const says = ({ id }: Attribute, setting: string) => inferenceOn(since, id, setting)?.value === false;
  return says(now, "exclude") || descend([now]).some((one) => says(one, "output"));
}
