import { GRAVITY, within, type Case } from './case.ts';
import collisionScene from './collision.json' with { type: 'json' };
import freeFallScene from './free-fall.json' with { type: 'json' };
import { along, densities, mean, sum } from './measure.ts';
import { ENDS, prepare, run, type Frame } from './run.ts';

export const freeFall: Case = async (rig) => {
  const frames = await run(rig, prepare(rig, freeFallScene), ENDS);
  const [first, last] = [frames[0], frames.at(-1)!];
  const checks = Object.values(freeFallScene.materials).map(({ density }, material) => {
    const height = (frame: Frame): number => mean(along(frame, 1).filter((_, at) => frame.materials[at] === material));
    return within(`drop at ${density} kg/m³ (m)`, height(first) - height(last), (GRAVITY * last.time ** 2) / 2, 0.005);
  });
  return { checks };
};

/** The rate of the rigid turn about z that fits a material's particles best. */
function spinOf(frame: Frame, material: number): number {
  const centred = (values: number[]): number[] => {
    const own = values.filter((_, at) => frame.materials[at] === material);
    const middle = mean(own);
    return own.map((value) => value - middle);
  };
  const [x, y] = [0, 1].map((axis) => centred(along(frame, axis)));
  const [u, v] = [0, 1].map((axis) => centred(along(frame, axis, 'velocities')));
  return sum(x.map((_, at) => x[at] * v[at] - y[at] * u[at])) / sum(x.map((_, at) => x[at] ** 2 + y[at] ** 2));
}

export const collision: Case = async (rig) => {
  const scene = prepare(rig, collisionScene);
  const frames = await run(rig, scene, ENDS);
  // A particle also spins about itself, with the inertia of its stencil (Jiang et al. 2015).
  const gyration = scene.cellSize ** 2 / 2;
  const [before, after] = [frames[0], frames.at(-1)!].map((frame) => {
    const masses = densities(scene, frame).map((density) => density * (scene.cellSize / 2) ** frame.dim);
    const [x, y] = [along(frame, 0), along(frame, 1)];
    const [u, v] = [along(frame, 0, 'velocities'), along(frame, 1, 'velocities')];
    const spins = [0, 1].map((material) => spinOf(frame, material));
    return {
      mass: sum(masses),
      momentum: sum(masses.map((mass, at) => mass * u[at])),
      'angular momentum': sum(
        masses.map((mass, at) => mass * (x[at] * v[at] - y[at] * u[at] + gyration * spins[frame.materials[at]])),
      ),
      lightSpeed: mean(u.filter((_, at) => frame.materials[at] === 0)),
    };
  });
  if (after.lightSpeed > before.lightSpeed / 2) throw new Error('The balls have not collided.');
  const kept = ['mass', 'momentum', 'angular momentum'] as const;
  return { checks: kept.map((name) => within(`${name}, end over start`, after[name] / before[name], 1, 0.005)) };
};
