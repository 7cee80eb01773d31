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
