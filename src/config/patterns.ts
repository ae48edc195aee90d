/** Whether a key of `fields` or an entry of `only` stands for many names. */
export function isPattern(text: string): boolean {
  return /[*?]/.test(text);
}

/**
 * Matches dotted names. `*` is any run of characters within a segment, `?` is one character,
 * and `**` crosses segments. As a whole segment before others it may stand for none.
 */
export function matcher(pattern: string): (name: string) => boolean {
  const source = pattern.replace(/(?<=^|\.)(?:\*{2,}\.)+|\*+|[\\^$.|?+()[\]{}]/g, (token) => {
    if (token.startsWith("**")) return token.endsWith(".") ? "(?:.*\\.)?" : ".*";
    if (token === "*") return "[^.]*";
    return token === "?" ? "[^.]" : `\\${token}`;
  });
  const expression = new RegExp(`^${source}$`, "s");
  return (name) => expression.test(name);
}
