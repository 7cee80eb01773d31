// A scene's attributes, from the columns of a PLY file or a table.
import { saturate } from '../../math/scalars.ts';
import { partNames, RGB } from '../../scene/attributes.ts';
import { interleave } from './columns.ts';
import { badFile, type InputFile } from './input.ts';

/** By the name of each attribute to read, how many numbers it has. */
export type Widths = Record<string, number>;

const SPLAT_COLOR = ['f_dc_0', 'f_dc_1', 'f_dc_2'];
/** The first spherical harmonic, 1 / (2 √π), by which a splat stores its base colour about mid-grey. */
const HARMONIC = 0.5 / Math.sqrt(Math.PI);
/** The first that a file has is its colour. A lone `r` may be a radius, so only `red` and the like must be whole. */
const COLORS = [RGB, RGB.map((name) => `diffuse_${name}`), ['r', 'g', 'b'], ['rf', 'gf', 'bf'], SPLAT_COLOR];
/** The levels of white. The first allows for rounding. */
const WHITES = [1, 255, 65_535];
const SLACK = 1.001;

/** All that may give these attributes, in lower case. */
export function columnNames(widths: Widths): string[] {
  return Object.entries(widths).flatMap(([name, width]) => [
    ...new Set([name, ...partNames(name, width)].map((column) => column.toLowerCase())),
    ...(name === 'color' ? COLORS.flat() : []),
  ]);
}

/** From 0 to 1. Unless the file's types tell, white is the least of 1, 255 and 65,535 that no level is over. */
export function scaledColors(file: InputFile, levels: Float64Array, white?: number): Float64Array {
  const stray = levels.find((level) => !(level >= 1 - SLACK && level <= WHITES.at(-1)!));
  if (stray !== undefined) throw badFile(file, `a colour has the level ${stray}. Give 0 to 1, 255 or 65535.`);
  const most = levels.reduce((most, level) => Math.max(most, level), 0);
  white ??= WHITES.find((each) => most <= SLACK * each)!;
  return levels.map((level) => saturate(level / white));
}

function colorsIn(
  file: InputFile,
  columns: Map<string, ArrayLike<number>>,
  whites: Map<string, number>,
): Float64Array | undefined {
  const has = (name: string): boolean => columns.has(name);
  const names = COLORS.find((names) => (names === RGB ? names.some(has) : names.every(has)));
  const levels = names && interleave(file, columns, names);
  if (names === SPLAT_COLOR) return levels!.map((level) => saturate(0.5 + HARMONIC * level));
  return levels && scaledColors(file, levels, whites.get(names[0]));
}

/** Those that the file has, if any. `whites` has the greatest value of each column of 8 or 16 unsigned bits. */
export function attributesIn(
  file: InputFile,
  columns: Map<string, ArrayLike<number>>,
  widths: Widths,
  whites = new Map<string, number>(),
): { attributes?: Record<string, Float64Array> } {
  const found = Object.entries(widths).flatMap(([name, width]) => {
    const parts = partNames(name.toLowerCase(), width);
    if (parts.some((part) => columns.has(part))) return [[name, interleave(file, columns, parts)]];
    const colors = name === 'color' ? colorsIn(file, columns, whites) : undefined;
    if (colors) return [[name, colors]];
    if (!columns.has(name.toLowerCase())) return [];
    throw badFile(
      file,
      `"${name}" is one column, but has ${width} numbers in the scene. Expected ${parts.join(', ')}.`,
    );
  });
  return found.length > 0 ? { attributes: Object.fromEntries(found) } : {};
}
