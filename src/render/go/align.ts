/**
 * Writes a line for each name and value, and tells it the width of the longest name that it must align with.
 * gofmt and `terraform fmt` both align a run of one-line values, and let a value of several lines stand apart.
 */
export function aligned(
  entries: readonly (readonly [string, string])[],
  line: (name: string, value: string, width: number) => string,
): string {
  let text = "";
  let width = 0;
  let runEnd = 0;
  entries.forEach((entry, at) => {
    if (at >= runEnd) {
      width = entry[0].length;
      runEnd = at + 1;
      for (let next = entries[runEnd]; next && isOneLine(entry) && isOneLine(next); next = entries[++runEnd]) {
        width = Math.max(width, next[0].length);
      }
    }
    text += line(entry[0], entry[1], width);
  });
  return text;
}

const isOneLine = (entry: readonly [string, string]): boolean => !entry[1].includes("\n");
