import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';

export interface Image {
  width: number;
  height: number;
  data: ArrayLike<number>;
}

export type Color = [red: number, green: number, blue: number];

export const isBlue = ([red, , blue]: Color) => blue > red + 45;
/** Against the 3D backdrop, which is blue too: darker where it is as deep a blue. */
export const isWater = ([red, green, blue]: Color) => blue > 1.8 * red && green > 85;
export const isRed = ([red, green, blue]: Color) => red > 1.5 * green + 20 && red > 1.5 * blue + 20;

export function colorAt({ width, height, data }: Image, x: number, y: number): Color {
  const at = (data.length / (width * height)) * (Math.floor(y) * width + Math.floor(x));
  return [data[at], data[at + 1], data[at + 2]];
}

/** The pixels that pass a test: their share of the picture, and their centre in pixels. */
export function patchOf(image: Image, passes: (color: Color, x: number, y: number) => boolean) {
  let [count, sumX, sumY] = [0, 0, 0];
  for (let y = 0.5; y < image.height; y++) {
    for (let x = 0.5; x < image.width; x++) {
      if (passes(colorAt(image, x, y), x, y)) [count, sumX, sumY] = [count + 1, sumX + x, sumY + y];
    }
  }
  return { share: count / (image.width * image.height), x: sumX / count, y: sumY / count };
}

/** By more than rounding. */
export const differs = (one: Color, other: Color) => one.some((level, at) => Math.abs(level - other[at]) > 12);

/** The share of pixels that differ. */
export function change(before: Image, after: Image) {
  return patchOf(before, (color, x, y) => differs(color, colorAt(after, x, y))).share;
}

/** Of a texture with four bytes a pixel, whose rows need no padding. */
export async function readPixels(device: GPUDevice, texture: GPUTexture) {
  const { width, height } = texture;
  const buffer = createStorage(device, 'pixels', 4 * width * height);
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * width }, [width, height]);
  device.queue.submit([encoder.finish()]);
  return new Uint8Array(await readBuffer(device, buffer));
}
