import type { Attribute, DeclaredResource, Upgrade } from "../model/provider-model.js";
import { typeOf } from "./attributes.js";
import { pairAttributes } from "./pairs.js";

/** How a resource's state gets from one release to the next, and what stands in the way. */
export function upgradeBetween(
  was: DeclaredResource,
  now: DeclaredResource,
): { upgrade: Upgrade; obstacles: string[] } {
  const pairs = pairAttributes(was.attributes, now.attributes);
  const moves = pairs.flatMap(({ movedFrom, after }) =>
    movedFrom !== undefined && after ? { from: movedFrom, to: after.path } : [],
  );
  const obstacles = pairs.flatMap(({ before, after }) => {
    if (!after) return [];
    const isKey = now.keys.includes(after.path) && !after.attribute.is.has("Shared");
    if (!before) return isKey ? `\`${after.path}\` addresses the object, and older states do not have it` : [];
    const isRefreshed = after.attribute.is.has("Output") && !after.attribute.is.has("NeverRead") && !isKey;
    if (isRefreshed || converts(before.attribute, after.attribute)) return [];
    return `\`${before.path}\` cannot be converted from ${typeOf(before.attribute)} to ${typeOf(after.attribute)}`;
  });
  return { upgrade: { moves, byHook: obstacles.length > 0 }, obstacles };
}

/** Whether the runtime can give a stored value the new type with nothing lost. Fields of objects are paired by themselves. */
function converts(was: Attribute, now: Attribute): boolean {
  const isMany = ({ type }: Attribute) => type === "List" || type === "Set";
  if (["Inverted", "Base64", "Octal"].some((form) => (was.format === form) !== (now.format === form))) return false;
  if (was.type === "Object" && now.type === "Object") return true;
  if (now.type === "Dynamic") return was.type !== "JSON";
  if (was.type === "Dynamic") return false;
  if (now.type === "JSON") return was.type !== "String";
  if (isMany(now) && now.elem) return converts(isMany(was) && was.elem ? was.elem : was, now.elem);
  if (was.elem || now.elem) return was.type === now.type && !!was.elem && !!now.elem && converts(was.elem, now.elem);
  const types = [typeOf(was), typeOf(now)];
  return types[0] === types[1] || (types.includes("string") && !types.includes("object"));
}
