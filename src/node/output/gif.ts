import { deflateSync, inflateSync } from 'node:zlib';
import type { Picture } from '../../appearance/picture.ts';
import { GIF_TRAILER, GifEncoder, type GifState } from '../../io/write/gif.ts';
import { Draft } from '../files.ts';
import { advanced, START, type Mark } from './mark.ts';

/** The file less its trailer, and the encoder, with its pixels deflated and in base64. */
export type SavedGif = Mark & Omit<GifState, 'shown'> & { shown: string };

/** An animation that is whole after each `save`, and can go on from there. */
export class GifFile {
  readonly #path: string;
  readonly #encoder: GifEncoder;
  #mark: Mark;
  #draft: Draft | undefined;

  constructor(path: string, fps: number, saved?: SavedGif) {
    const pixels = (text: string): Int32Array =>
      new Int32Array(new Uint8Array(inflateSync(Buffer.from(text, 'base64'))).buffer);
    this.#path = path;
    this.#encoder = new GifEncoder(1 / fps, saved && { ...saved, shown: pixels(saved.shown) });
    this.#mark = saved ? { bytes: saved.bytes, crc: saved.crc } : START;
  }

  /** Drops whatever was written after the mark. */
  async begin(): Promise<void> {
    if (this.#mark.bytes > 0) this.#draft = await Draft.from(this.#path, this.#mark.bytes);
  }

  async add(picture: Picture): Promise<void> {
    const chunk = this.#encoder.encode(picture);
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
    const { shown, ...state } = this.#encoder.state;
    return { ...this.#mark, ...state, shown: deflateSync(shown).toString('base64') };
  }

  /** A draft that fails is gone, and must not be published later. */
  #take(): Draft | undefined {
    const draft = this.#draft;
    this.#draft = undefined;
    return draft;
  }
}
