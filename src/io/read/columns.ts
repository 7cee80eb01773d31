import { badFile, type InputFile } from './input.ts';

/** Weaves the columns of these names into one array of vectors. All must be there. */
export function interleave(file: InputFile, columns: Map<string, ArrayLike<number>>, names: string[]): Float64Array {
  const sources = names.map((name) => {
    const column = columns.get(name);
    if (!column) throw badFile(file, `there is no column "${name}". Expected ${names.join(', ')}.`);
    return column;
  });
  const vectors = new Float64Array(names.length * sources[0].length);
  sources.forEach((source, axis) => {
    for (let row = 0; row < source.length; row++) vectors[row * names.length + axis] = source[row];
  });
  return vectors;
}
