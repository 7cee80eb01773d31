import { blur } from './blur.ts';
import { mix } from './picture.ts';

/** Amounts dropped at points of a plane, read back as a smooth amount for each unit of area. */
export class SoftMap {
  readonly #cell: number;
  readonly #columns: number;
  readonly #rows: number;
  #values: Float32Array;

  constructor(width: number, height: number, cell: number) {
    this.#cell = cell;
    this.#columns = Math.ceil(width / cell) + 2;
    this.#rows = Math.ceil(height / cell) + 2;
    this.#values = new Float32Array(this.#columns * this.#rows);
  }

  add(x: number, y: number, amount: number): void {
    const at = this.#cellAt(x, y);
    if (at < 0) return;
    const [across, down] = [(x / this.#cell) % 1, (y / this.#cell) % 1];
    const density = amount / (this.#cell * this.#cell);
    this.#values[at] += density * (1 - across) * (1 - down);
    this.#values[at + 1] += density * across * (1 - down);
    this.#values[at + this.#columns] += density * (1 - across) * down;
    this.#values[at + this.#columns + 1] += density * across * down;
  }

  /** Call once, between `add` and `at`. */
  soften(): void {
    this.#values = blur(this.#values, this.#columns, this.#rows, 1);
  }

  at(x: number, y: number): number {
    const at = this.#cellAt(x, y);
    if (at < 0) return 0;
    const values = this.#values;
    const across = x / this.#cell - Math.floor(x / this.#cell);
    const upper = mix(values[at], values[at + 1], across);
    const lower = mix(values[at + this.#columns], values[at + this.#columns + 1], across);
    return mix(upper, lower, y / this.#cell - Math.floor(y / this.#cell));
  }

  #cellAt(x: number, y: number): number {
    const column = Math.floor(x / this.#cell);
    const row = Math.floor(y / this.#cell);
    const inside = column >= 0 && row >= 0 && column < this.#columns - 1 && row < this.#rows - 1;
    return inside ? row * this.#columns + column : -1;
  }
}
