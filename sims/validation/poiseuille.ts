import { between, variants, WALL_OFFSETS, within, type Case, type Check, type Point, type Series } from './case.ts';
import { along, greatest, mean } from './measure.ts';
import file from './poiseuille.json' with { type: 'json' };
import { ENDS, prepare, run } from './run.ts';

export const poiseuille: Case = async (rig) => {
  const [{ density, viscosity }, gap] = [file.materials.syrup, file.bodies[0].shape.max[1]];
  const parabola = (y: number): number => (density * file.gravity[0] * y * (gap - y)) / (2 * viscosity);
  const peak = parabola(gap / 2);
  const heights = Array.from({ length: 33 }, (_, index) => (index * gap) / 32);
  const checks: Check[] = [];
  const series: Series[] = [
    { label: 'parabola', reference: 'formula', points: heights.map((y) => [1000 * y, parabola(y)]) },
  ];
  for (const offset of variants(rig, WALL_OFFSETS)) {
    const scene = prepare(rig, file, offset);
    const last = (await run(rig, scene, ENDS)).at(-1)!;
    const [y, u] = [along(last, 1), along(last, 0, 'velocities')];
    const bands: number[][] = [];
    y.forEach((height, at) => (bands[Math.floor(height / scene.cellSize)] ??= []).push(at));
    const points = bands.map((band): Point => [1000 * mean(band.map((at) => y[at])), mean(band.map((at) => u[at]))]);
    const worst = greatest(u.map((speed, at) => Math.abs(speed - parabola(y[at]))));
    checks.push(
      within(`mean speed, offset ${offset} (m/s)`, mean(u), (2 * peak) / 3, 0.05),
      between(`worst particle's error over the peak speed, offset ${offset}`, worst / peak, 0, 0, 0.05),
    );
    series.push({ label: `offset ${offset}`, points });
  }
  return { checks, plot: { x: 'height (mm)', y: 'speed (m/s)', series } };
};
