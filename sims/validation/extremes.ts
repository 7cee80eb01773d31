// Scenes that break a simulator whose time step or number ranges were tuned by hand.
import type { Scene } from 'silt-mpm';
import { between, GRAVITY, type Case } from './case.ts';
import { along, densities, greatest, sum } from './measure.ts';
import { JELLY, ONE_OF_EACH, room, type Body, type Material } from './room.ts';
import { prepare, run, type Frame } from './run.ts';

const LAWS = ['corotated', 'linear', 'neo-hookean'] as const;

const middle = (radius: number): Partial<Body> => ({ shape: { type: 'sphere', center: [0.2, 0.12], radius } });
const SPECK = middle(0.001);
const thrown = (material: Material): Scene => room([material], { velocity: [50, 0] }, { duration: 0.04, fps: 1000 });

export const EXTREMES: Record<string, Scene> = {
  'every material': room(ONE_OF_EACH),
  'every material, cells 4 times smaller': room(ONE_OF_EACH, {}, { cellSize: 0.0025, duration: 0.2 }),
  ...Object.fromEntries(LAWS.map((model) => [`${model} jelly at 50 m/s`, thrown({ ...JELLY, model })])),
  ...Object.fromEntries(
    LAWS.map((model) => [`${model} jelly, ν = 0.49`, room([{ ...JELLY, model, poissonRatio: 0.49 }])]),
  ),
  ...Object.fromEntries(
    ONE_OF_EACH.filter((one) => one !== JELLY).map((one) => [`${one.type} at 50 m/s`, thrown(one)]),
  ),
  'densities 10 and 10,000': room(
    [10, 10_000].map((density) => ({ type: 'elastic', density, youngModulus: 100 * density })),
  ),
  ...Object.fromEntries(
    ONE_OF_EACH.map((one) => [`a single particle of ${one.type}`, room([one], SPECK, { duration: 1 })]),
  ),
  'ten bodies in one place': room([...ONE_OF_EACH, ...ONE_OF_EACH], middle(0.03)),
  'ten jellies in one place': room(Array(10).fill(JELLY), middle(0.03)),
};

/** Kinetic and gravitational. Bodies start unstressed, so it can never pass its first value. */
function energy(scene: Scene, frame: Frame): number {
  const heights = along(frame, 1);
  const kinetic = (at: number): number =>
    Math.hypot(...frame.velocities.subarray(frame.dim * at, frame.dim * (at + 1))) ** 2 / 2;
  return sum(densities(scene, frame).map((density, at) => density * (GRAVITY * heights[at] + kinetic(at))));
}

/** The greatest energy over the first. `run` has checked that nothing was lost, cut or infinite. */
export function extreme(name: string): Case {
  return async (rig) => {
    const explain = ({ message }: Error): never => {
      throw new Error(`${name}: ${message}`);
    };
    const scene = prepare(rig, EXTREMES[name]);
    const [first, ...later] = (await run(rig, scene).catch(explain)).map((frame) => energy(scene, frame));
    return { checks: [between(`${name}: energy`, greatest(later) / first, 1, 0, 1.01)] };
  };
}

export const extremes: Case = async (rig) => {
  const outcomes = await Promise.all(Object.keys(EXTREMES).map((name) => extreme(name)(rig)));
  return { checks: outcomes.flatMap(({ checks }) => checks) };
};
