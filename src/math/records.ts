export function mapNames<Name extends string, T>(names: readonly Name[], valueOf: (name: Name) => T): Record<Name, T> {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, T>;
}

/** Builds each value once, and only when it is needed. */
export function memoized<Key, T>(build: (key: Key) => T): (key: Key) => T {
  const built = new Map<Key, T>();
  return (key) => built.get(key) ?? built.set(key, build(key)).get(key)!;
}

/** Builds a value once for each object, and keeps it for as long as that lives. Only the first call's `rest` counts. */
export function cachedByObject<Key extends object, Rest extends unknown[], Value>(
  build: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const built = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!built.has(key)) built.set(key, build(key, ...rest));
    return built.get(key)!;
  };
}
