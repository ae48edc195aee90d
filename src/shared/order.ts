/** Orders by code unit, so that the machine's locale never reaches the output. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Orders the entries of a map or a record. */
export function byKey(a: readonly [string, unknown], b: readonly [string, unknown]): number {
  return compareText(a[0], b[0]);
}

/** A record in the order of its keys. With no prototype it takes any key, and V8 makes no class for each set of keys. */
export function sortedRecord<Value>(entries: Iterable<readonly [string, Value]>): Record<string, Value> {
  const record: Record<string, Value> = Object.create(null);
  for (const entry of [...entries].sort(byKey)) record[entry[0]] = entry[1];
  return record;
}
