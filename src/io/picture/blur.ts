function blurRowsAndTranspose(source: Float32Array, width: number, height: number, radius: number): Float32Array {
  const target = new Float32Array(source.length);
  const share = 1 / (2 * radius + 1);
  for (let y = 0; y < height; y++) {
    const row = y * width;
    let sum = 0;
    for (let x = -radius - 1; x < radius; x++) sum += source[row + Math.min(Math.max(x, 0), width - 1)];
    for (let x = 0; x < width; x++) {
      sum += source[row + Math.min(x + radius, width - 1)] - source[row + Math.max(x - radius - 1, 0)];
      target[x * height + y] = sum * share;
    }
  }
  return target;
}

/** Two box blurs, whose cost does not depend on the radius. */
export function blur(values: Float32Array, width: number, height: number, radius: number): Float32Array {
  const whole = Math.max(1, Math.round(radius));
  const once = (source: Float32Array): Float32Array =>
    blurRowsAndTranspose(blurRowsAndTranspose(source, width, height, whole), height, width, whole);
  return once(once(values));
}
