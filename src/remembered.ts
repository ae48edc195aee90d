/** Keeps a function's results. A large spec asks about the same few thousand names and texts again and again. */
export function remembered<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      if (known.size > 50_000) known.clear();
      value = compute(text);
      known.set(text, value);
    }
    return value;
  };
}
