export function mapNames<Name extends string, T>(names: readonly Name[], valueOf: (name: Name) => T): Record<Name, T> {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, T>;
}

/** Builds each value once, and only when it is needed. */
export function memoized<Key, T>(build: (key: Key) => T): (key: Key) => T {
  const built = new Map<Key, T>();
  return (key) => built.get(key) ?? built.set(key, build(key)).get(key)!;
}
