/** Orders by code unit, so that the machine's locale never reaches the output. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
