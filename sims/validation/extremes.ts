// Scenes that break a simulator whose time step or number ranges were tuned by hand.
import type { Scene } from 'silt-mpm';
import { between, GRAVITY, type Case } from './case.ts';
import { along, densities, greatest, least, sum } from './measure.ts';
import { JELLY, ONE_OF_EACH, room, type Body, type Material } from './room.ts';
import { prepare, run, type Frame } from './run.ts';

const LAWS = ['corotated', 'linear', 'neo-hookean'] as const;

const middle = (radius: number): Partial<Body> => ({ shape: { type: 'sphere', center: [0.2, 0.12], radius } });
const thrown = (material: Material): Scene => room([material], { velocity: [50, 0] }, { duration: 0.04, fps: 1000 });

type Scenes = Record<string, Scene>;

export const IMPACTS: Scenes = Object.fromEntries([
  ...LAWS.map((model) => [`${model} jelly at 50 m/s`, thrown({ ...JELLY, model })]),
  ...ONE_OF_EACH.filter((one) => one !== JELLY).map((one) => [`${one.type} at 50 m/s`, thrown(one)]),
]);

export const CONTRASTS: Scenes = {
  ...Object.fromEntries(
    LAWS.map((model) => [`${model} jelly, ν = 0.49`, room([{ ...JELLY, model, poissonRatio: 0.49 }])]),
  ),
  'densities of 10 and 10,000 kg/m³': room(
    [10, 10_000].map((density) => ({ type: 'elastic', density, youngModulus: 100 * density })),
  ),
  'a single particle': room([JELLY], middle(0.001), { duration: 1 }),
  'ten jellies in one place': room(Array(10).fill(JELLY), middle(0.03)),
};

export const MIXTURES: Scenes = {
  'every material': room(ONE_OF_EACH, {}, { duration: 0.24 }),
  'the same, cells 4 times smaller': room(ONE_OF_EACH, {}, { duration: 0.24, cellSize: 0.0025 }),
  'one particle of each': room(ONE_OF_EACH, {}, { cellSize: 0.1, duration: 2 }),
  'two of each in one place': room([...ONE_OF_EACH, ...ONE_OF_EACH], middle(0.03)),
};

/** The kinetic and the gravitational energy of a frame. */
function energies(scene: Scene, frame: Frame): [kinetic: number, height: number] {
  const [masses, heights] = [densities(scene, frame), along(frame, 1)];
  const speed = (at: number): number => Math.hypot(...frame.velocities.subarray(frame.dim * at, frame.dim * (at + 1)));
  return [
    sum(masses.map((mass, at) => (mass * speed(at) ** 2) / 2)),
    sum(masses.map((mass, at) => mass * GRAVITY * heights[at])),
  ];
}

/**
 * Bodies start unstressed and in flight, so their energy is kept at first and can never pass its first value. Bodies
 * that froze would keep it too, so the kinetic energy must also change by much of what they have when they first hit.
 * `run` has checked that nothing was lost, cut or infinite.
 */
export function extremes(scenes: Scenes): Case {
  return async (rig) => {
    const outcomes = Object.entries(scenes).map(async ([name, file]) => {
      const scene = prepare(rig, file);
      const frames = await run(rig, scene).catch(({ message }: Error) => {
        throw new Error(`${name}: ${message}`);
      });
      const parts = frames.map((frame) => energies(scene, frame));
      const [first, ...later] = parts.map(sum);
      const kinetic = parts.map(([energy]) => energy);
      // A particle touches the floor from half a spacing above it.
      const fall = least(along(frames[0], 1)) - scene.cellSize / 4;
      const atImpact = kinetic[0] + sum(densities(scene, frames[0])) * GRAVITY * fall;
      return {
        energy: between(`${name}: energy`, greatest(later) / first, 1, 0.995, 1.01),
        swing: (greatest(kinetic) - least(kinetic)) / atImpact,
      };
    });
    const all = await Promise.all(outcomes);
    const swing = least(all.map((each) => each.swing));
    return {
      checks: [...all.map(({ energy }) => energy), between('least swing of kinetic energy', swing, 1, 0.6, Infinity)],
    };
  };
}
