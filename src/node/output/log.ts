import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import Papa from 'papaparse';
import { SiltError } from '../../errors.ts';
import { encodeRows, type Row } from '../../io/write/readings.ts';
import { reading, withFile, writeWhole } from '../files.ts';
import { advanced, START, type Mark } from './mark.ts';

/** Longer than two rows of stats.csv. */
const TAIL_BYTES = 2 ** 14;

/** The frame of the last whole row of stats.csv, or -1 if it has none. */
export function lastFrameIn(path: string): Promise<number> {
  return reading(path, async () => {
    const start = Math.max(0, (await stat(path)).size - TAIL_BYTES);
    const tail = await text(createReadStream(path, { start }));
    return Number(/\n(\d+),.*\n.*$/.exec(tail)?.[1] ?? -1);
  });
}

async function columnsIn(path: string): Promise<string[]> {
  const start = await text(createReadStream(path, { end: TAIL_BYTES }));
  return Papa.parse<string[]>(start, { delimiter: ',', newline: '\n', preview: 1 }).data[0];
}

/** A CSV file that grows by whole rows, so that a run can be followed. */
export class Log {
  readonly #path: string;
  #mark: Mark;
  /** Those of its first row. An earlier version may have begun it with fewer, and a rare count may come later. */
  #columns: string[] | undefined;

  constructor(path: string, mark = START) {
    this.#path = path;
    this.#mark = mark;
  }

  /** Drops whatever was written after the mark. */
  async begin(): Promise<void> {
    const { bytes } = this.#mark;
    // A new log takes the place of a link, where opening it would empty the file behind.
    if (bytes === 0) return writeWhole(this.#path, []);
    await withFile(this.#path, 'r+', (file) => file.truncate(bytes));
    this.#columns = await reading(this.#path, () => columnsIn(this.#path));
  }

  async add(rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    const { bytes } = this.#mark;
    const chunk = encodeRows(rows, bytes === 0, (this.#columns ??= Object.keys(rows[0])));
    return withFile(this.#path, 'a', async (file) => {
      if ((await file.stat()).size !== bytes) {
        throw new SiltError('io', `${this.#path} was changed by another program. Is another run using that folder?`);
      }
      await file.appendFile(chunk).catch(async (error) => {
        await file.truncate(bytes);
        throw error;
      });
      this.#mark = advanced(this.#mark, chunk);
    });
  }

  async save(): Promise<Mark> {
    await withFile(this.#path, 'r+', (file) => file.datasync());
    return this.#mark;
  }
}
