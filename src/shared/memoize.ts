/** Keeps a function's results. A large spec asks about the same few thousand names and texts again and again. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined && !known.has(text)) {
      if (known.size > 50_000) known.clear();
      value = compute(text);
      known.set(text, value);
    }
    return value as T;
  };
}

/** The same for a function of an object that never changes. The results go when the object does. */
export function memoizeWeakly<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      value = compute(key);
      known.set(key, value);
    }
    return value as T;
  };
}
