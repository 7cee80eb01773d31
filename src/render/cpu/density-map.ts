import { mix } from '../../math/scalars.ts';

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

/** Amounts splatted at points of a plane, and read back as a smooth amount for each unit of area. */
export class DensityMap {
  private readonly columns: number;
  private readonly rows: number;
  private values: Float32Array;

  constructor(
    width: number,
    height: number,
    private readonly cell: number,
  ) {
    this.columns = Math.ceil(width / cell) + 2;
    this.rows = Math.ceil(height / cell) + 2;
    this.values = new Float32Array(this.columns * this.rows);
  }

  add(x: number, y: number, amount: number): void {
    const at = this.cellAt(x, y);
    if (at < 0) return;
    const [across, down] = [(x / this.cell) % 1, (y / this.cell) % 1];
    const density = amount / (this.cell * this.cell);
    this.values[at] += density * (1 - across) * (1 - down);
    this.values[at + 1] += density * across * (1 - down);
    this.values[at + this.columns] += density * (1 - across) * down;
    this.values[at + this.columns + 1] += density * across * down;
  }

  /** Call once, between `add` and `at`. */
  soften(): void {
    this.values = blur(this.values, this.columns, this.rows, 1);
  }

  at(x: number, y: number): number {
    const at = this.cellAt(x, y);
    if (at < 0) return 0;
    const values = this.values;
    const across = x / this.cell - Math.floor(x / this.cell);
    const upper = mix(values[at], values[at + 1], across);
    const lower = mix(values[at + this.columns], values[at + this.columns + 1], across);
    return mix(upper, lower, y / this.cell - Math.floor(y / this.cell));
  }

  private cellAt(x: number, y: number): number {
    const column = Math.floor(x / this.cell);
    const row = Math.floor(y / this.cell);
    const inside = column >= 0 && row >= 0 && column < this.columns - 1 && row < this.rows - 1;
    return inside ? row * this.columns + column : -1;
  }
}
