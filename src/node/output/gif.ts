import type { Picture } from '../../appearance/picture.ts';
import { GIF_TRAILER, GifSequence, type GifState, type Indexed } from '../../io/write/gif.ts';
import { Draft } from '../files.ts';
import { deflated, inflated } from './deflated.ts';
import type { Runner } from './jobs.ts';
import { advanced, START, type Mark } from './mark.ts';

/** The file less its trailer, and the encoder, with its pixels deflated and in base64. */
export type SavedGif = Mark & Omit<GifState, 'shown'> & { shown: string };

/** An animation that is whole after each `save`, and can go on from there. */
export class GifFile {
  readonly #path: string;
  readonly #sequence: GifSequence;
  #lasting: Promise<number[][]> | number[][] | undefined;
  #mark: Mark;
  #draft: Draft | undefined;

  constructor(path: string, fps: number, saved?: SavedGif) {
    this.#path = path;
    const state = saved && {
      frames: saved.frames,
      lasting: saved.lasting,
      shown: new Int32Array(inflated(saved.shown)),
    };
    this.#sequence = new GifSequence(1 / fps, state);
    this.#lasting = saved?.lasting;
    this.#mark = saved ? { bytes: saved.bytes, crc: saved.crc } : START;
  }

  /** Drops whatever was written after the mark. */
  async begin(): Promise<void> {
    if (this.#mark.bytes > 0) this.#draft = await Draft.from(this.#path, this.#mark.bytes);
  }

  /** Call it in the order of the frames. It need not wait for those before. */
  async index(picture: Picture, run: Runner): Promise<Indexed> {
    return run('indexPicture', [picture, await (this.#lasting ??= run('lastingColors', [picture]))]);
  }

  async add(picture: Indexed, run: Runner): Promise<void> {
    const chunk = await run('compressFrame', [this.#sequence.next(picture)], [picture.indices.buffer]);
    if (!this.#draft) await this.begin();
    const draft = this.#take() ?? new Draft(this.#path);
    await draft.append([chunk]);
    [this.#draft, this.#mark] = [draft, advanced(this.#mark, chunk)];
  }

  async save(): Promise<SavedGif | undefined> {
    const draft = this.#take();
    await draft?.append([GIF_TRAILER]);
    await draft?.publish();
    if (this.#mark.bytes === 0) return undefined;
    const { shown, ...state } = this.#sequence.state;
    return { ...this.#mark, ...state, shown: deflated(shown) };
  }

  /** A draft that fails is gone, and must not be published later. */
  #take(): Draft | undefined {
    const draft = this.#draft;
    this.#draft = undefined;
    return draft;
  }
}
