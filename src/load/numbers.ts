/** Whether a decimal literal keeps its digits when it is read as a JavaScript number and printed again. */
export function isExactLiteral(literal: string): boolean {
  return significantDigits(literal) === significantDigits(String(Number(literal)));
}

function significantDigits(literal: string): string {
  const digits = literal.replace(/e.*/i, "").replace(/\D/g, "");
  return /[1-9](\d*[1-9])?/.exec(digits)?.[0] ?? "";
}
