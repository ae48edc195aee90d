import { wordsOf } from "../spelling.js";

/** Whether a name has all of a value as whole words, however the two are divided: `OAuth2Login` has `oauth2`. */
function hasWords(name: string, value: string): boolean {
  const letters = [...wordsOf(value).replaceAll("_", "")];
  return letters.length > 0 && new RegExp(`(^|_)${letters.join("_?")}(_|$)`).test(wordsOf(name));
}

/** The value of an enum that a variant's name tells of: the one that fewest of its rivals' names have too, then the longest. */
export function valueNamedBy(name: string, known: readonly unknown[], rivals: readonly string[]): string | undefined {
  const [best, next] = known
    .filter((value): value is string => typeof value === "string" && hasWords(name, value))
    .map((value) => ({ value, shared: rivals.filter((rival) => hasWords(rival, value)).length }))
    .sort((a, b) => a.shared - b.shared || b.value.length - a.value.length);
  const isTied = next && next.shared === best?.shared && next.value.length === best.value.length;
  return isTied ? undefined : best?.value;
}
