/** Whole seconds and two words of fraction, which the GPU can add up without rounding. */
export type Ticks = number[];

export function toTicks(seconds: number): Ticks {
  return [seconds, (seconds % 1) * 2 ** 32, ((seconds * 2 ** 32) % 1) * 2 ** 32].map(Math.floor);
}

export function fromTicks([whole, high, low]: Ticks): number {
  return whole + high / 2 ** 32 + low / 2 ** 64;
}

export function addTicks(a: Ticks, b: Ticks): Ticks {
  const low = a[2] + b[2];
  const high = a[1] + b[1] + Math.floor(low / 2 ** 32);
  return [a[0] + b[0] + Math.floor(high / 2 ** 32), high % 2 ** 32, low % 2 ** 32];
}
