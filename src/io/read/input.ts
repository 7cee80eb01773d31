import { SiltError } from '../../errors.ts';

const MIB = 2 ** 20;

/** The most that Silt reads. docs/formats.md states these. */
export const INPUT_LIMITS = {
  sceneBytes: 16 * MIB,
  sceneDepth: 64,
  /** Under the longest string that JavaScript can hold, which a text file has to become. */
  fileBytes: 500 * MIB,
  triangles: 5_000_000,
  animatedVertices: 10_000_000,
  points: 10_000_000,
  heightfieldSide: 8193,
};

/** A file's bytes, and its name, which gives its format and is quoted in errors. */
export interface InputFile {
  name: string;
  bytes: Uint8Array;
}

/** An object of a scene that is not checked yet. */
export type Fields = Record<string, unknown>;

/** A path less its folders, under either separator. Browsers have no `node:path`. */
export function fileNameOf(path: string): string {
  return path.replace(/^.*[/\\]/, '');
}

export function badFile({ name }: Pick<InputFile, 'name'>, problem: string, cause?: unknown): SiltError {
  return new SiltError('invalid-file', `${name}: ${problem}`, { cause });
}

export function checkLimit({ name }: Pick<InputFile, 'name'>, amount: number, limit: number, unit: string): void {
  if (amount <= limit) return;
  const [found, most] = [amount, limit].map((number) => number.toLocaleString('en-US'));
  throw new SiltError('limit-exceeded', `${name}: ${found} ${unit} is over the limit of ${most}.`);
}

/** The file's extension in lower case, if it is one of `formats`. */
export function formatOf<Format extends string>(file: InputFile, formats: readonly Format[]): Format {
  checkLimit(file, file.bytes.length, INPUT_LIMITS.fileBytes, 'bytes');
  const format = formats.find((extension) => file.name.toLowerCase().endsWith(`.${extension}`));
  if (!format) throw badFile(file, `expected a name that ends in .${formats.join(', .')}.`);
  if (file.bytes.length === 0) throw badFile(file, 'the file is empty.');
  return format;
}

/** Drops a byte-order mark. */
export function textOf({ bytes }: InputFile): string {
  return new TextDecoder().decode(bytes);
}

export function viewOf({ bytes }: Pick<InputFile, 'bytes'>): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Zero, tab, line ends, the end-of-file mark of DOS, and space. */
const PADDING = [0, 9, 10, 13, 26, 32];

/** Refuses what follows the `end` that a binary file's header gives, unless it is padding. */
export function refuseSurplus(file: InputFile, end: number): void {
  const rest = file.bytes.subarray(end);
  if (rest.every((byte) => PADDING.includes(byte))) return;
  throw badFile(file, `its header accounts for ${end} bytes, but ${rest.length} more follow. Is a count too low?`);
}

/** Runs a library's parser, and blames the file for what it throws. */
export async function parsing<Parsed>(
  file: InputFile,
  format: string,
  parse: () => Parsed | Promise<Parsed>,
): Promise<Parsed> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof SiltError) throw error;
    throw badFile(file, `cannot be read as ${format}: ${(error as Error).message}`, error);
  }
}
