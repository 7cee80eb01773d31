import type { HeightfieldInput } from '../../../shapes/heightfield.ts';
import { badFile, checkLimit, formatOf, INPUT_LIMITS, parsing, viewOf, type InputFile } from '../input.ts';

/** Heights from 0 (black) to 1 (white), row by row from the top of the picture. */
export interface Heightfield {
  columns: number;
  rows: number;
  heights: Float32Array;
  /** For a tile: they are metres instead, and NaN where it is transparent. */
  inMetres?: true;
}

/** In the IHDR chunk, which every PNG begins with. */
const [SIZE_OFFSET, DEPTH_OFFSET, INTERLACE_OFFSET] = [16, 24, 28];
/** Deflate shrinks no data by more than this factor. */
const BEST_DEFLATION = 1032;
/** Rec. 709 luma. */
const [RED, GREEN, BLUE] = [0.2126, 0.7152, 0.0722];

/** From the 24 bits of a tile's pixel. */
const METRES = {
  'terrain-rgb': (code: number) => code / 10 - 10_000,
  terrarium: (code: number) => code / 256 - 32_768,
};
const CLEAR = 2 ** 24;

/** Land lies from 500 m below the sea to 9,000 m above it. That leaves red at 1 or 2, as no grey picture with any relief has it. */
function isTerrainRgb(codes: Uint32Array): boolean {
  const isLand = (code: number): boolean => Math.abs(METRES['terrain-rgb'](code) - 4250) <= 4750;
  return codes.length > 0 && codes.every(isLand) && codes.some((code) => ((code >> 8) & 255) > 2);
}

/** A PNG of any bit depth. Values are taken as stored, with no gamma. Unless it is a tile, colour counts as its luma. */
export async function parseHeightfield(file: InputFile, encoding?: HeightfieldInput['encoding']): Promise<Heightfield> {
  formatOf(file, ['png', 'pngraw']);
  const { decode, hasPngSignature } = await import('fast-png');
  const { bytes } = file;
  if (!hasPngSignature(bytes)) throw badFile(file, 'this is not a PNG picture, despite its name.');
  const { width, height, data, depth, channels, palette } = await parsing(file, 'PNG', () => {
    // Before decoding, since a small file can hold a vast picture.
    const header = viewOf(file);
    const across = header.getUint32(SIZE_OFFSET);
    const down = header.getUint32(SIZE_OFFSET + 4);
    checkLimit(file, Math.max(across, down), INPUT_LIMITS.heightfieldSide, 'pixels a side');
    if ((across * down * bytes[DEPTH_OFFSET]) / 8 > BEST_DEFLATION * bytes.length) {
      throw badFile(file, `${bytes.length} bytes cannot hold ${across} by ${down} pixels. Is it cut short?`);
    }
    if (bytes[DEPTH_OFFSET] < 8 && bytes[INTERLACE_OFFSET] > 0) {
      throw badFile(file, 'an interlaced picture must have 8 or 16 bits. Save it without interlacing.');
    }
    return decode(bytes, { checkCrc: true });
  });

  const white = 2 ** depth - 1;
  // Below eight bits, samples are packed from the high end of a byte and each row starts a new one.
  const rowLength = depth < 8 ? Math.ceil((width * depth) / 8) : width * channels;
  const sample = (row: number, index: number): number =>
    depth < 8
      ? (data[row * rowLength + ((index * depth) >> 3)] >> (8 - depth - ((index * depth) & 7))) & white
      : data[row * rowLength + index];
  const levels = palette?.map(([red, green, blue]) => (RED * red + GREEN * green + BLUE * blue) / 255);

  const heights = new Float32Array(width * height);
  if (encoding !== 'grey' && (palette || (channels >= 3 && depth === 8))) {
    const colorAt = (at: number): ArrayLike<number> =>
      palette
        ? (palette[sample(Math.floor(at / width), at % width)] ?? [])
        : data.subarray(channels * at, channels * (at + 1));
    const codes = new Uint32Array(heights.length).map((_, at) => {
      const color = colorAt(at);
      return color[3] === 0 ? CLEAR : (color[0] << 16) | (color[1] << 8) | color[2];
    });
    const kind = encoding ?? (isTerrainRgb(codes.filter((code) => code !== CLEAR)) ? 'terrain-rgb' : undefined);
    if (kind) {
      codes.forEach((code, at) => (heights[at] = code === CLEAR ? NaN : METRES[kind](code)));
      return { columns: width, rows: height, heights, inMetres: true };
    }
  } else if (encoding && encoding !== 'grey')
    throw badFile(file, `a ${encoding} tile has three colours of 8 bits, and this does not.`);
  for (let row = 0, at = 0; row < height; row++) {
    for (let index = 0; index < width * channels; index += channels) {
      const first = sample(row, index);
      if (channels < 3) heights[at++] = levels ? levels[first] : first / white;
      else heights[at++] = (RED * first + GREEN * sample(row, index + 1) + BLUE * sample(row, index + 2)) / white;
    }
  }
  if (heights.includes(NaN)) throw badFile(file, 'its pixels are damaged.');
  return { columns: width, rows: height, heights };
}
