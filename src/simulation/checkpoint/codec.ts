// Turns objects into JSON under names of the file's own, so that renaming a field in the code cannot change a file.

export interface Codec<T> {
  write(value: T): unknown;
  read(json: unknown): T;
}

type Fields = Record<string, unknown>;

/** For every field, its name in the file; and its own codec, unless it is plain JSON. Absent fields stay absent. */
export function record<T>(names: Record<keyof T, string | readonly [string, Codec<unknown>]>): Codec<T> {
  const fields = Object.entries<(typeof names)[keyof T]>(names).map(([key, entry]) => {
    const [name, codec] = typeof entry === 'string' ? [entry] : entry;
    return { write: [key, name], read: [name, key], codec };
  });
  const convert = (source: unknown, way: 'write' | 'read'): Fields => {
    const result: Fields = {};
    for (const {
      [way]: [from, to],
      codec,
    } of fields) {
      const value = (source as Fields)[from];
      if (value !== undefined) result[to] = codec ? codec[way](value) : value;
    }
    return result;
  };
  return { write: (value) => convert(value, 'write'), read: (json) => convert(json, 'read') as T };
}

export function listOf<T>({ write, read }: Codec<T>): Codec<T[]> {
  return { write: (items) => items.map(write), read: (json) => (json as unknown[]).map(read) };
}

/** An entry of a map. */
export function named<T>({ write, read }: Codec<T>): Codec<[string, T]> {
  return {
    write: ([name, item]) => [name, write(item)],
    read: ([name, json]: [string, unknown]) => [name, read(json)],
  };
}
