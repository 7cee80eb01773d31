import type { Scene } from 'silt-mpm';
import type { Point } from './case.ts';
import type { Frame } from './run.ts';

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function standardDeviation(values: readonly number[]): number {
  const middle = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));
}

export function greatest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), -Infinity);
}

export function least(values: readonly number[]): number {
  return values.reduce((lowest, value) => Math.min(lowest, value), Infinity);
}

/** One component of every particle's position or velocity. */
export function along(frame: Frame, axis: number, field: 'positions' | 'velocities' = 'positions'): number[] {
  return Array.from({ length: frame.count }, (_, index) => frame[field][frame.dim * index + axis]);
}

export function densities({ materials = {} }: Scene, frame: Frame): number[] {
  const byIndex = Object.values(materials).map(({ density = 1000 }) => density);
  return Array.from(frame.materials, (material) => byIndex[material]);
}

export function lastSecond(frames: readonly Frame[]): Frame[] {
  return frames.filter(({ time }) => time > frames.at(-1)!.time - 1);
}

/** The surface of material on the floor y = 0, strip by strip: a strip is twice as high as its particles' mean. */
export function surfaceOf(frame: Frame, stripWidth: number): Point[] {
  const heights = along(frame, 1);
  const strips: number[][] = [];
  along(frame, 0).forEach((x, index) => (strips[Math.floor(x / stripWidth)] ??= []).push(heights[index]));
  return strips.flatMap((strip, index): Point[] => [[(index + 0.5) * stripWidth, 2 * mean(strip)]]);
}

export function areaUnderSurface(frame: Frame, stripWidth: number): number {
  return stripWidth * sum(surfaceOf(frame, stripWidth).map(([, height]) => height));
}

/** Linear, between points in ascending x, and on past the ends. */
export function interpolate(points: readonly Point[], x: number): number {
  const after = points.findIndex(([pointX], index) => index > 0 && (pointX >= x || index === points.length - 1));
  const [[x0, y0], [x1, y1]] = [points[after - 1], points[after]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

/** The ω, up to `highest`, of the sine from zero that fits best. Sound rides on a wave, so crossings cannot be counted. */
export function frequencyOf(points: readonly Point[], highest: number): number {
  const trials = Array.from({ length: 20_000 }, (_, step) => (highest * (step + 1)) / 20_000);
  const explained = trials.map(
    (rate) =>
      sum(points.map(([t, y]) => y * Math.sin(rate * t))) ** 2 / sum(points.map(([t]) => Math.sin(rate * t) ** 2)),
  );
  return trials[explained.indexOf(greatest(explained))];
}

/** The slope of the least-squares line. */
export function slopeOf(points: readonly Point[]): number {
  const middle = mean(points.map(([x]) => x));
  return sum(points.map(([x, y]) => (x - middle) * y)) / sum(points.map(([x]) => (x - middle) ** 2));
}

/** The x of the furthest particle that a chain of steps, none longer than `reach`, joins to the nearest one. */
export function frontOfMainMass(frame: Frame, reach: number): number {
  const axes = Array.from({ length: frame.dim }, (_, axis) => along(frame, axis));
  const [x] = axes;
  const order = x.map((_, at) => at).sort((a, b) => x[a] - x[b]);
  const joined = new Set([0]);
  for (const rank of joined) {
    const at = order[rank];
    for (const way of [-1, 1]) {
      for (let next = rank + way; Math.abs(x[order[next]] - x[at]) <= reach; next += way) {
        let squared = 0;
        for (const values of axes) squared += (values[order[next]] - values[at]) ** 2;
        if (squared <= reach ** 2) joined.add(next);
      }
    }
  }
  return x[order[greatest([...joined])]];
}
