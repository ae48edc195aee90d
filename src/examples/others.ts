import type { Attribute } from "../model/provider-model.js";
import { compiledPattern, isTime } from "../model/schemas/scalars.js";
import { mayBeRealHost, withHarmlessHosts } from "./reserved.js";
import { attributeValue } from "./values.js";

/** Values of the same form as a plain one, for an object that must not share it. The likeliest to be valid come first. */
export function otherValues(attribute: Attribute, value: unknown): unknown[] {
  const { enum: known, type, min = -Infinity, max = Infinity, pattern, is } = attribute;
  const second = attributeValue(attribute, { full: false, refer: () => undefined }, 1);
  let others: unknown[] = [];
  if (known) others = known.slice(0, 50).map((word) => (type === "String" ? word : Number(word)));
  else if (typeof value === "number") {
    const fits = (one: number) =>
      (is.has("AboveMin") ? one > min : one >= min) && (is.has("BelowMax") ? one < max : one <= max);
    others = [1, 2, 3, 4, 5, 6, 7, -1, -2, -3].map((step) => value + step).filter(fits);
  } else if (typeof value === "string" && !isTime(attribute)) {
    const form = pattern ? compiledPattern(pattern) : undefined;
    // The last word may be the ending of a reserved host.
    const isHarmless = (text: string) =>
      withHarmlessHosts(text, "") === text && (!mayBeRealHost(text, "") || mayBeRealHost(value, ""));
    others = neighboursOf(value).filter((text) => isHarmless(text) && form?.matcher(text).find() !== false);
  }
  const isPlain = typeof value === "string" || typeof value === "number";
  return isPlain ? [...new Set([second, ...others])].filter((one) => typeof one === typeof value && one !== value) : [];
}

/** The text with another last digit or, if it has none, another first letter of its last word. */
function neighboursOf(text: string): string[] {
  const at = /\d/.test(text) ? text.search(/\d\D*$/) : text.search(/[a-z]+[^a-z]*$/i);
  const others = /\d/.test(text) ? "3456" : /[a-z]/.test(text.charAt(at)) ? "cdef" : "CDEF";
  return at < 0 ? [] : [...others].map((one) => text.slice(0, at) + one + text.slice(at + 1));
}
