import { badFile, checkLimit, formatOf, INPUT_LIMITS, parsing, viewOf, type InputFile } from './input.ts';

/** Heights from 0 (black) to 1 (white), row by row from the top of the picture. */
export interface Heightfield {
  columns: number;
  rows: number;
  heights: Float32Array;
}

/** In the IHDR chunk, which every PNG begins with. */
const [SIZE_OFFSET, DEPTH_OFFSET, INTERLACE_OFFSET] = [16, 24, 28];
/** Deflate shrinks no data by more than this factor. */
const BEST_DEFLATION = 1032;
/** Rec. 709 luma. */
const [RED, GREEN, BLUE] = [0.2126, 0.7152, 0.0722];

/** A PNG of any bit depth. Values are taken as stored, with no gamma; colour counts as its luma; alpha is ignored. */
export async function parseHeightfield(file: InputFile): Promise<Heightfield> {
  formatOf(file, ['png']);
  const { decode, hasPngSignature } = await import('fast-png');
  const { bytes } = file;
  if (!hasPngSignature(bytes)) throw badFile(file, 'this is not a PNG picture, despite its name.');
  const { width, height, data, depth, channels, palette } = await parsing(file, 'PNG', () => {
    // Before decoding, since a small file can hold a vast picture.
    const header = viewOf(file);
    const [across, down] = [header.getUint32(SIZE_OFFSET), header.getUint32(SIZE_OFFSET + 4)];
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
