// What tells an attribute from another that wants its name.
import { spelledOut, symbolsIn } from "../../vocabulary/spelled-out.js";
import type { Attribute } from "../provider-model.js";
import { terraformName } from "../spelling.js";
import { isInput } from "../tree.js";

const STYLES = [
  [/\[\]$/, "list"],
  [/^[^a-z]*[A-Z][^a-z]*$/, "upper_case"],
  [/^[A-Z]/, "pascal_case"],
  [/[A-Z]/, "camel_case"],
  [/-/, "kebab_case"],
  [/\./, "dotted"],
  [/^[a-z0-9]+(_[a-z0-9]+)+$/, "snake_case"],
] as const;

/** The API's name. A parameter of the path that a field has taken the name of is known in braces. */
const nameInApi = ({ path }: Attribute) => (path.at(-1) ?? "").replace(/^\{(.*)\}$/, "$1");

const placeOf = ({ id }: Attribute) => /^\?(\w+):/.exec(id)?.[1]?.toLowerCase().replace(/^/, "in_");

function spellingsOf(attribute: Attribute): (string | undefined)[] {
  const symbols = symbolsIn(nameInApi(attribute).replace(/\[\]$/, "")).join("_");
  return [STYLES.find(([pattern]) => pattern.test(nameInApi(attribute)))?.[1], symbols ? `with_${symbols}` : undefined];
}

/** Endings for its name: where it is sent, how the API spells it, or the characters that its name has lost. */
export function differencesOf(attribute: Attribute, rival: Attribute): string[] {
  const marksOf = (one: Attribute) => [placeOf(one), ...spellingsOf(one)].filter((mark) => mark !== undefined);
  const theirs = marksOf(rival);
  const marks = marksOf(attribute).filter((mark) => !theirs.includes(mark));
  return marks.length > 1 ? [...marks, marks.join("_")] : marks;
}

/** Longer names, for when those are taken: its whole place, its exact spelling, and then what it is to the object. */
export function fullNamesOf(attribute: Attribute, wanted: string): string[] {
  const { id, wire, is } = attribute;
  const place = wire.slice(0, -1).map(terraformName);
  const exact = terraformName([...place, spelledOut(nameInApi(attribute))].join("_"));
  const own = is.has("Variant") ? "variant" : isInput(attribute) ? "input" : "output";
  const role = placeOf(attribute) ?? (/^[{~]/.test(id) ? "in_path" : own);
  return [[...place, wanted].join("_"), exact, `${wanted}_${role}`, `${exact}_${role}`];
}
