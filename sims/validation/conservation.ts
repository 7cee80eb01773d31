import { between, GRAVITY, within, type Case, type Check, type Rig } from './case.ts';
import collisionScene from './collision.json' with { type: 'json' };
import freeFallScene from './free-fall.json' with { type: 'json' };
import { gridMass, vorticities } from './internals.ts';
import { along, densities, mean, sum } from './measure.ts';
import { ENDS, prepare, run, type Frame } from './run.ts';

/** The method keeps these exactly, so only rounding may show. These relative errors are for the files' own cell sizes. */
const ROUNDING = {
  cpu: { mass: 1e-11, momentum: 1e-11, angularMomentum: 1e-11, speed: 1e-12 },
  gpu: { mass: 1e-6, momentum: 1e-3, angularMomentum: 5e-4, speed: 3e-3 },
};
/** Of the collision's kinetic energy. Cells twice as large lose as much twice over. */
const LEAST_KEPT = 0.72;

/** A coarser run has fewer substeps in which rounding can add up. */
function error(rig: Rig, kind: keyof typeof ROUNDING.cpu, name: string, measured: number, expected: number): Check {
  const allowed = ROUNDING[rig.backend][kind] / rig.coarseness;
  return between(`relative error of ${name}`, Math.abs(measured / expected - 1), 0, 0, allowed);
}

export const freeFall: Case = async (rig) => {
  const frames = await run(rig, prepare(rig, freeFallScene), ENDS);
  const [first, last] = [frames[0], frames.at(-1)!];
  const checks = Object.values(freeFallScene.materials).flatMap(({ density }, material) => {
    const own = (frame: Frame, field?: 'velocities'): number =>
      mean(along(frame, 1, field).filter((_, at) => frame.materials[at] === material));
    return [
      within(`drop at ${density} kg/m³ (m)`, own(first) - own(last), (GRAVITY * last.time ** 2) / 2, 0.005),
      error(rig, 'speed', `the speed at ${density} kg/m³`, -own(last, 'velocities'), GRAVITY * last.time),
    ];
  });
  return { checks };
};

export const collision: Case = async (rig) => {
  const scene = prepare(rig, collisionScene);
  const end = { spins: [] as number[], gridMass: NaN };
  const frames = await run(rig, scene, ENDS, async (simulation) => {
    end.spins = await vorticities(simulation);
    end.gridMass = await gridMass(simulation);
  });
  const totals = (frame: Frame, spins: number[]) => {
    const masses = densities(scene, frame).map((density) => density * (scene.cellSize / 2) ** frame.dim);
    const total = (each: (at: number) => number): number => sum(masses.map((mass, at) => mass * each(at)));
    const [x, y] = [along(frame, 0), along(frame, 1)];
    const [u, v] = [along(frame, 0, 'velocities'), along(frame, 1, 'velocities')];
    return {
      mass: sum(masses),
      momentum: total((at) => u[at]),
      // A particle also spins about itself, with the inertia of its stencil (Jiang et al. 2015).
      angularMomentum: total((at) => x[at] * v[at] - y[at] * u[at] + (scene.cellSize ** 2 / 4) * spins[at]),
      kinetic: total((at) => (u[at] ** 2 + v[at] ** 2) / 2),
      lightSpeed: mean(u.filter((_, at) => frame.materials[at] === 0)),
    };
  };
  const [before, after] = [totals(frames[0], Array(frames[0].count).fill(0)), totals(frames.at(-1)!, end.spins)];
  if (after.lightSpeed > before.lightSpeed / 2) throw new Error('The balls have not collided.');
  return {
    checks: [
      error(rig, 'mass', "the grid's mass", end.gridMass, before.mass),
      error(rig, 'momentum', 'momentum', after.momentum, before.momentum),
      error(rig, 'angularMomentum', 'angular momentum', after.angularMomentum, before.angularMomentum),
      between('kinetic energy, end over start', after.kinetic / before.kinetic, 1, LEAST_KEPT ** rig.coarseness, 1),
    ],
  };
};
