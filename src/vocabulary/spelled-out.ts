// Words for what a name loses when it is written in lower-case letters, digits and underscores.

const SYMBOLS = new Map(
  `$ dollar, @ at, # hash, % percent, & and, * star, + plus, ! not, ? question, ~ tilde, ^ caret, = equals, < lt, > gt,
  / slash, \\ backslash, | bar, : colon, ; semicolon, ' quote, ( paren, [ bracket, { brace`
    .split(/,\s+/)
    .map((pair) => pair.split(" ") as [string, string]),
);
const SEPARATORS = new Map(Object.entries({ "-": "dash", ".": "dot", " ": "space", ",": "comma" }));

const wordFor = (character: string) =>
  SYMBOLS.get(character) ?? SEPARATORS.get(character) ?? `u${character.codePointAt(0)?.toString(16)}`;

/** The symbols in a name, such as `dollar` for `$type`. */
export const symbolsIn = (name: string): string[] => [...name].flatMap((character) => SYMBOLS.get(character) ?? []);

/** A name with every capital and symbol said: `nodeID` is `node_upper_id`. Other characters go by their code points. */
export function spelledOut(name: string): string {
  const parts = name.match(/[a-z0-9_]+|[A-Z]+|./gsu) ?? [];
  const said = (part: string) =>
    /^[A-Z]/.test(part) ? `upper_${part.toLowerCase()}` : /^\w/.test(part) ? part : wordFor(part);
  return parts.map(said).join("_");
}
