import { GIFEncoder, nearestColorIndexWithDistance, quantize } from 'gifenc/dist/gifenc.esm.js';
import type { Picture } from '../../appearance/picture.ts';

/** The byte that ends a GIF. */
export const GIF_TRAILER = Uint8Array.of(0x3b);

const LASTING_COLORS = 96;
const TRANSPARENT = 255;
const KEEP_PREVIOUS_FRAME = 1;
/** A colour within this squared distance of a lasting one is drawn as that one. */
const CLOSE_ENOUGH = 20;
/** Browsers play a frame of under two hundredths of a second as one of ten. */
const SHORTEST_DELAY = 2;
const LONGEST_DELAY = 0xffff;

const KEYS = 1 << 18;
const keyOf = (rgb: Uint8Array, at: number): number =>
  ((rgb[at] >> 2) << 12) | ((rgb[at + 1] >> 2) << 6) | (rgb[at + 2] >> 2);
const colorOf = (key: number): number[] => [key >> 12, (key >> 6) & 63, key & 63].map((level) => 4 * level + 2);

function paletteOf(rgb: Uint8Array, size: number, wanted: (at: number) => boolean): number[][] {
  const rgba = new Uint8Array((rgb.length / 3) * 4);
  let length = 0;
  for (let at = 0; at < rgb.length; at += 3) {
    if (!wanted(at)) continue;
    for (let channel = 0; channel < 3; channel++) rgba[length++] = rgb[at + channel];
    rgba[length++] = 255;
  }
  return length > 0 ? quantize(rgba.slice(0, length), size) : [];
}

/** What an encoder needs to go on where another stopped. */
export interface GifState {
  frames: number;
  lasting: number[][];
  /** The colour of each pixel after the last frame. */
  shown: Int32Array;
}

/**
 * Encodes an animation a frame at a time. Part of the palette is taken from the first frame and kept, so that the
 * background neither flickers nor shows trails; the rest is chosen anew for each frame. Only changes are stored.
 */
export class GifEncoder {
  readonly #secondsPerFrame: number;
  #frames: number;
  #lasting: number[][];
  /** By colour key: the lasting colour that is close enough, -1 if none is, -2 if not yet known. */
  readonly #lastingIndices = new Int16Array(KEYS).fill(-2);
  #shown: Int32Array;

  constructor(secondsPerFrame: number, state: GifState = { frames: 0, lasting: [], shown: new Int32Array(0) }) {
    this.#secondsPerFrame = secondsPerFrame;
    [this.#frames, this.#lasting, this.#shown] = [state.frames, state.lasting, state.shown];
  }

  /** Valid until the next frame. */
  get state(): GifState {
    return { frames: this.#frames, lasting: this.#lasting, shown: this.#shown };
  }

  /** The next bytes of the file. */
  encode({ width, height, data }: Picture): Uint8Array {
    const first = this.#frames === 0;
    if (first) {
      this.#lasting = paletteOf(data, LASTING_COLORS, () => true);
      this.#shown = new Int32Array(width * height).fill(-1);
    }
    const fresh = paletteOf(data, TRANSPARENT - LASTING_COLORS, (at) => this.#lastingIndex(keyOf(data, at)) < 0);
    const palette = [...this.#lasting, ...fresh];
    const indices = this.#changedPixels(data, palette);
    while (palette.length <= TRANSPARENT) palette.push([0, 0, 0]);

    const gif = GIFEncoder({ auto: false });
    if (first) gif.writeHeader();
    gif.writeFrame(indices, width, height, {
      first,
      palette,
      delay: 10 * this.#nextDelay(),
      transparent: !first,
      transparentIndex: TRANSPARENT,
      dispose: KEEP_PREVIOUS_FRAME,
    });
    return gif.bytes();
  }

  #lastingIndex(key: number): number {
    if (this.#lastingIndices[key] === -2) {
      const [index, distance] = nearestColorIndexWithDistance(this.#lasting, colorOf(key));
      this.#lastingIndices[key] = distance <= CLOSE_ENOUGH ? index : -1;
    }
    return this.#lastingIndices[key];
  }

  #changedPixels(rgb: Uint8Array, palette: number[][]): Uint8Array {
    const known = this.#lastingIndices.slice();
    const packed = palette.map(([red, green, blue]) => (red << 16) | (green << 8) | blue);
    const indices = new Uint8Array(this.#shown.length);
    for (let pixel = 0; pixel < indices.length; pixel++) {
      const key = keyOf(rgb, 3 * pixel);
      if (known[key] < 0) known[key] = nearestColorIndexWithDistance(palette, colorOf(key))[0];
      const color = packed[known[key]];
      indices[pixel] = color === this.#shown[pixel] ? TRANSPARENT : known[key];
      this.#shown[pixel] = color;
    }
    return indices;
  }

  /** Delays are whole hundredths of a second. Rounding the clock, not each delay, keeps the animation on time. */
  #nextDelay(): number {
    const clock = (frame: number): number => Math.round(100 * frame * this.#secondsPerFrame);
    const frame = this.#frames++;
    return Math.min(LONGEST_DELAY, Math.max(SHORTEST_DELAY, clock(frame + 1) - clock(frame)));
  }
}
