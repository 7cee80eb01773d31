// The centres of Gaussian splats in the compressed PLY of PlayCanvas and SuperSplat. Each 256 splats share a box, which
// is a row of the element "chunk", and each splat has its place in that box in one 32-bit word.
import { badFile, type InputFile } from './input.ts';

const SPLATS_PER_CHUNK = 256;
const FIELDS = [
  { axis: 'x', shift: 21, bits: 11 },
  { axis: 'y', shift: 11, bits: 10 },
  { axis: 'z', shift: 0, bits: 11 },
];

export const PACKED_POSITION = 'packed_position';
export const CHUNK_BOUNDS = FIELDS.flatMap(({ axis }) => [`min_${axis}`, `max_${axis}`]);

/** The columns x, y and z. */
export function unpackSplats(
  file: InputFile,
  packed: Float64Array,
  chunks: Map<string, Float64Array>,
): Map<string, Float64Array> {
  const needed = Math.ceil(packed.length / SPLATS_PER_CHUNK);
  for (const name of CHUNK_BOUNDS) {
    const count = chunks.get(name)?.length;
    if (count === undefined) throw badFile(file, `compressed splats need an element "chunk" with "${name}".`);
    if (count !== needed)
      throw badFile(file, `${packed.length} compressed splats need ${needed} chunks, not ${count}.`);
  }
  return new Map(
    FIELDS.map(({ axis, shift, bits }) => {
      const [lows, highs, most] = [chunks.get(`min_${axis}`)!, chunks.get(`max_${axis}`)!, 2 ** bits - 1];
      const column = packed.map((word, splat) => {
        const chunk = Math.floor(splat / SPLATS_PER_CHUNK);
        return lows[chunk] + (((word >>> shift) & most) / most) * (highs[chunk] - lows[chunk]);
      });
      return [axis, column];
    }),
  );
}
