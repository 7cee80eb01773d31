// The centres and colours of Gaussian splats in the compressed PLY of PlayCanvas and SuperSplat. Each 256 splats share a
// box, which is a row of the element "chunk", and each splat has its place in that box in one 32-bit word. Its colour
// is in another, likewise.
import { saturate } from '../../math/scalars.ts';
import { RGB } from '../../scene/attributes.ts';
import { badFile, type InputFile } from './input.ts';

const SPLATS_PER_CHUNK = 256;
const FIELDS = [
  { axis: 'x', shift: 21, bits: 11 },
  { axis: 'y', shift: 11, bits: 10 },
  { axis: 'z', shift: 0, bits: 11 },
];
const CHANNELS = ['r', 'g', 'b'].map((axis, at) => ({ axis, shift: 24 - 8 * at, bits: 8 }));

type Field = (typeof FIELDS)[number];

const boundsOf = (fields: Field[]): string[] => fields.flatMap(({ axis }) => [`min_${axis}`, `max_${axis}`]);

export const PACKED_COLOR = 'packed_color';
export const PACKED_POSITION = 'packed_position';
export const [CHUNK_BOUNDS, COLOR_BOUNDS] = [FIELDS, CHANNELS].map(boundsOf);

/** Adds the columns x, y and z, and red, green and blue if the colour was read. */
export function unpackSplats(
  file: InputFile,
  columns: Map<string, Float64Array>,
  chunks: Map<string, Float64Array>,
): Map<string, Float64Array> {
  const packed = columns.get(PACKED_POSITION)!;
  const needed = Math.ceil(packed.length / SPLATS_PER_CHUNK);
  for (const name of CHUNK_BOUNDS) {
    const count = chunks.get(name)?.length;
    if (count === undefined) throw badFile(file, `compressed splats need an element "chunk" with "${name}".`);
    if (count !== needed)
      throw badFile(file, `${packed.length} compressed splats need ${needed} chunks, not ${count}.`);
  }
  const unpack = (words: Float64Array, { axis, shift, bits }: Field): Float64Array => {
    const lows = chunks.get(`min_${axis}`);
    const highs = chunks.get(`max_${axis}`);
    const most = 2 ** bits - 1;
    return words.map((word, splat) => {
      const chunk = Math.floor(splat / SPLATS_PER_CHUNK);
      // Early files have no bounds for colour.
      const low = lows?.[chunk] ?? 0;
      const high = highs?.[chunk] ?? 1;
      return low + (((word >>> shift) & most) / most) * (high - low);
    });
  };
  const unpacked = new Map(columns);
  const colors = columns.get(PACKED_COLOR);
  for (const field of FIELDS) unpacked.set(field.axis, unpack(packed, field));
  if (colors) CHANNELS.forEach((field, at) => unpacked.set(RGB[at], unpack(colors, field).map(saturate)));
  return unpacked;
}
