// A GIF, a frame at a time. Part of the palette is taken from the first frame and kept, so that the background neither
// flickers nor shows trails; the rest is chosen anew for each frame. Only changes are stored.
import { GIFEncoder, quantize } from 'gifenc/dist/gifenc.esm.js';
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
const [UNSEEN, FRESH] = [-2, -1];

/** The first of the nearest colours, if its squared distance is at most `reach`. Else `FRESH`. */
function nearest(channels: Int32Array, key: number, reach = 2 ** 30): number {
  const red = 4 * (key >> 12) + 2;
  const green = 4 * ((key >> 6) & 63) + 2;
  const blue = 4 * (key & 63) + 2;
  let best = FRESH;
  let least = reach + 1;
  for (let at = 0; at < channels.length; at += 3) {
    const r = channels[at] - red;
    const g = channels[at + 1] - green;
    const b = channels[at + 2] - blue;
    const distance = r * r + g * g + b * b;
    if (distance >= least) continue;
    best = at / 3;
    least = distance;
  }
  return best;
}

function paletteOf(rgb: Uint8Array, size: number, wanted: (at: number) => boolean): number[][] {
  const rgba = new Uint32Array(rgb.length / 3);
  let length = 0;
  for (let at = 0; at < rgb.length; at += 3) {
    if (wanted(at)) rgba[length++] = rgb[at] | (rgb[at + 1] << 8) | (rgb[at + 2] << 16) | (255 << 24);
  }
  return length > 0 ? quantize(new Uint8Array(rgba.buffer.slice(0, 4 * length)), size) : [];
}

export function lastingColors({ data }: Picture): number[][] {
  return paletteOf(data, LASTING_COLORS, () => true);
}

/** A picture as indices into a palette, which begins with the lasting colours. */
export interface Indexed {
  width: number;
  height: number;
  lasting: number[][];
  palette: number[][];
  indices: Uint8Array<ArrayBuffer>;
}

/** Most of a frame's work, and it needs no other frame. */
export function indexPicture({ width, height, data }: Picture, lasting: number[][]): Indexed {
  const known = new Int16Array(KEYS).fill(UNSEEN);
  const kept = Int32Array.from(lasting.flat());
  const fresh = paletteOf(data, TRANSPARENT - LASTING_COLORS, (at) => {
    const key = keyOf(data, at);
    if (known[key] === UNSEEN) known[key] = nearest(kept, key, CLOSE_ENOUGH);
    return known[key] === FRESH;
  });
  const palette = [...lasting, ...fresh];
  const all = Int32Array.from(palette.flat());
  const indices = new Uint8Array(width * height);
  for (let pixel = 0; pixel < indices.length; pixel++) {
    const key = keyOf(data, 3 * pixel);
    if (known[key] === FRESH) known[key] = nearest(all, key);
    indices[pixel] = known[key];
  }
  return { width, height, lasting, palette, indices };
}

/** What has changed since the frame before. `delay` is in hundredths of a second. */
interface GifFrame extends Indexed {
  first: boolean;
  delay: number;
}

/** The next bytes of the file. */
export function compressFrame({ width, height, palette, indices, first, delay }: GifFrame): Uint8Array {
  const gif = GIFEncoder({ auto: false });
  if (first) gif.writeHeader();
  gif.writeFrame(indices, width, height, {
    first,
    palette: Array.from({ length: TRANSPARENT + 1 }, (_, index) => palette[index] ?? [0, 0, 0]),
    delay: 10 * delay,
    transparent: !first,
    transparentIndex: TRANSPARENT,
    dispose: KEEP_PREVIOUS_FRAME,
  });
  return gif.bytes();
}

/** What a sequence needs to go on where another stopped. */
export interface GifState {
  frames: number;
  lasting: number[][];
  /** The colour of each pixel after the last frame. */
  shown: Int32Array;
}

/** The part of an animation that must see its frames in order. */
export class GifSequence {
  constructor(
    private readonly secondsPerFrame: number,
    readonly state: GifState = { frames: 0, lasting: [], shown: new Int32Array(0) },
  ) {}

  /** Makes the pixels that have not changed transparent, in place. */
  next(picture: Indexed): GifFrame {
    const { lasting, palette, indices } = picture;
    const frame = this.state.frames++;
    if (frame === 0) Object.assign(this.state, { lasting, shown: new Int32Array(indices.length).fill(-1) });
    const { shown } = this.state;
    const packed = Int32Array.from(palette, ([red, green, blue]) => (red << 16) | (green << 8) | blue);
    for (let pixel = 0; pixel < indices.length; pixel++) {
      const color = packed[indices[pixel]];
      if (color === shown[pixel]) indices[pixel] = TRANSPARENT;
      shown[pixel] = color;
    }
    // Rounding the clock, not each delay, keeps the animation on time.
    const clock = (at: number): number => Math.round(100 * at * this.secondsPerFrame);
    const delay = Math.min(LONGEST_DELAY, Math.max(SHORTEST_DELAY, clock(frame + 1) - clock(frame)));
    return { ...picture, first: frame === 0, delay };
  }
}
