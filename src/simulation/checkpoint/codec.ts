// Turns objects into JSON under names of the file's own, so that renaming a field in the code cannot change a file.
import { mapNames } from '../../math/records.ts';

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

/** Fields that the file calls as the code does today. After a rename they no longer compile, and need both names. */
export function same<const Name extends string>(...names: Name[]): Record<Name, string> {
  return mapNames(names, (name) => name);
}

function each<T>(
  map: (items: never, convert: (item: unknown) => unknown) => unknown,
  { write, read }: Codec<unknown>,
): Codec<T> {
  return { write: (items) => map(items as never, write), read: (items) => map(items as never, read) as T };
}

export const listOf = <T>(item: Codec<T>): Codec<T[]> => each((items: T[], convert) => items.map(convert), item);

/** A list of names, each with its value. */
export const entriesOf = <T>(value: Codec<T>): Codec<[string, T][]> =>
  each((entries: [string, T][], convert) => entries.map(([name, item]) => [name, convert(item)]), value);

export const valuesOf = <T>(value: Codec<T>): Codec<Record<string, T>> =>
  each((items: Record<string, T>, convert) => mapNames(Object.keys(items), (name) => convert(items[name])), value);
