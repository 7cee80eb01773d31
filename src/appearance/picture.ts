/** Rows from the top, three bytes of sRGB to a pixel. Both sides are even, which video needs. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Anti-aliases: averages 2x2 `samples` into each pixel, or copies one. The strides are those of `source`. */
export function downsample(
  source: ArrayLike<number>,
  [pixelStride, rowStride]: number[],
  [width, height]: number[],
  samples: 1 | 2,
): Picture {
  const across = pixelStride * (samples - 1);
  const down = rowStride * (samples - 1);
  const data = new Uint8Array(3 * width * height);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let at = samples * (y * rowStride + x * pixelStride), end = at + 3; at < end; at++) {
        data[to++] = (source[at] + source[at + across] + source[at + down] + source[at + across + down] + 2) >> 2;
      }
    }
  }
  return { width, height, data };
}
