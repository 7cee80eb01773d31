// One Taylor-Green vortex fills a square tank with slip walls. Viscosity ν alone would take its energy as exp(−4 ν k² t), with
// k = π / L, so its decay gives the viscosity that water seems to have.
import type { Scene } from 'silt-mpm';
import { between, hasFinestGrids, type Case, type Check, type Point, type Rig } from './case.ts';
import { sum } from './measure.ts';
import { ENDS, run } from './run.ts';
import { SLAB_CELLS } from './transform.ts';

const [WIDTH, SPEED, SECONDS, CELLS] = [0.32, 0.5, 2, 16];
const K = Math.PI / WIDTH;
/** Seconds: about a fifth of the explicit solver's own step on the coarsest grid, and a twentieth of the other's. */
const SHORT_STEP = { explicit: 6e-5, incompressible: 3.4e-4 };
/** Of U Δx. */
const LARGEST_VISCOSITY = 0.25;

const mode = (x: number, y: number): Point => [Math.sin(K * x) * Math.cos(K * y), -Math.cos(K * x) * Math.sin(K * y)];

function vortexScene({ dim }: Rig, cells: number): Scene {
  const cellSize = WIDTH / cells;
  const centres = (count: number): number[] =>
    Array.from({ length: 2 * count }, (_, at) => ((at + 0.5) * cellSize) / 2);
  const plane = centres(cells).flatMap((y) => centres(cells).map((x) => [x, y]));
  const points = dim === 2 ? plane : centres(SLAB_CELLS).flatMap((z) => plane.map((point) => [...point, z]));
  const velocities = points.flatMap(([x, y]) => [...mode(x, y), 0].slice(0, dim).map((share) => SPEED * share));
  const [min, max] = [[0, 0, 0].slice(0, dim), [WIDTH, 1.5 * WIDTH, SLAB_CELLS * cellSize].slice(0, dim)];
  return {
    ...{ dim, cellSize, duration: SECONDS, materials: { water: { type: 'fluid' } } },
    bodies: [{ material: 'water', shape: { type: 'points', positions: points.flat(), velocities } }],
    colliders: [{ shape: { type: 'box', min, max }, container: true, boundary: 'slip' }],
  };
}

export const vortex: Case = async (rig) => {
  const viscosityIn = async (scene: Scene, variant = ''): Promise<Check> => {
    const [first, last] = (await run(rig, scene, ENDS)).map(({ velocities }) =>
      sum(Array.from(velocities, (v) => v * v)),
    );
    const viscosity = Math.log(first / last) / (4 * K ** 2 * SECONDS);
    const name = `ν at cells of ${1000 * scene.cellSize} mm${variant} (cm²/s)`;
    return between(name, 1e4 * viscosity, 0.01, 0, 1e4 * LARGEST_VISCOSITY * SPEED * scene.cellSize);
  };
  const [coarse, ...finer] = [1, 2, 4].map((factor) => vortexScene(rig, Math.round((factor * CELLS) / rig.coarseness)));
  const checks = [await viscosityIn(coarse)];
  if (rig.brief) return { checks };
  const maxTimeStep = SHORT_STEP[rig.solver ?? 'explicit'] * rig.coarseness;
  checks.push(await viscosityIn({ ...coarse, maxTimeStep }, ', in shorter steps'));
  for (const scene of finer.slice(0, hasFinestGrids(rig) ? 2 : 1)) checks.push(await viscosityIn(scene));
  return { checks };
};
