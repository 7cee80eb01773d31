import { vec3 } from 'gl-matrix';
import type { Backend, Start } from '../backends/backend.ts';
import { lift } from '../math/vectors.ts';
import { ATTRIBUTES, firstParticles, STATE_NAMES, type Columns } from '../mpm/attributes.ts';
import { frameTiming, speedBound } from '../mpm/cfl.ts';
import type { World } from '../mpm/world.ts';
import { forcedSpeed } from '../scene/forces.ts';
import { CELL_STEPS, fromGrid } from '../scene/lattice.ts';
import { usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { spinGradient, velocityAt } from '../scene/sample.ts';
import { sceneError } from '../scene/validate.ts';
import type { LiveScene } from './live-scene.ts';
import { readParticles } from './readings.ts';

const ROUNDS = 8;
/** Of 1 / rate. Motion that is critically damped falls to a few pieces in a thousand in that time. */
const ROUND_LENGTH = 12;
/** At rest, the damping holds back less than this share of the load. */
const REST = 2e-3;

export interface Settled {
  particles: Columns;
  world: World;
}

/** The bodies' own velocities, which they get once the scene has settled. */
function setMotion(scene: ResolvedScene, { samples }: Start, particles: Columns): void {
  const entries = ATTRIBUTES.affine.stored(scene);
  const [point, velocity] = [lift(), lift()];
  let [row, first] = [0, 0];
  for (const sample of samples) {
    const gradient = spinGradient(sample.body);
    for (; particles.ids[0][row] < first + sample.count; row++) {
      particles.positions.forEach((steps, axis) => (point[axis] = fromGrid(scene, steps[row] / CELL_STEPS, axis)));
      velocityAt(velocity, sample, particles.ids[0][row] - first, point);
      particles.velocities.forEach((column, axis) => (column[row] = velocity[axis]));
      particles.affine.forEach((column, at) => (column[row] = gradient[entries[at]]));
    }
    first += sample.count;
  }
}

/**
 * Damps the material to rest, and gives it as it then lies. The first round damps sound critically; each one after it
 * damps half as hard for twice as long, for slower motion such as bending.
 */
export async function settle(live: LiveScene, backend: Backend, start: Start): Promise<Settled> {
  const { scene } = live;
  const size = Math.max(vec3.distance(scene.bounds.min, scene.bounds.max), scene.cellSize);
  const forced = scene.forces.reduce((sum, force) => sum + forcedSpeed(force, size) ** 2 / (2 * size), 0);
  const load = vec3.length(scene.gravity) + forced;
  const slowestWave = Math.min(...usedMaterials(scene).map(({ waveSpeed }) => waveSpeed));
  const still = start.samples.map(({ body, count, positions }) => {
    return { body: { ...body, velocity: lift(), spin: lift() }, count, positions };
  });
  await backend.load(scene, firstParticles(scene, still), start.world);
  let resting = load === 0 || start.world.counters.created === 0;
  for (let round = 0; !resting; round++) {
    if (round === ROUNDS) {
      throw sceneError('settle', 'the material does not come to rest; give it something to lie on, or remove "settle"');
    }
    const rate = (Math.PI * slowestWave) / size / 2 ** round;
    await backend.run(live.frame({ ...frameTiming(scene, ROUND_LENGTH / rate, speedBound(scene, 0)), settling: rate }));
    const { count, velocities } = await readParticles(scene, backend);
    let squares = 0;
    for (const speed of velocities) squares += speed * speed;
    resting = rate * Math.sqrt(squares / count) < REST * load;
  }
  const [particles, { escaped, nonFinite }] = await Promise.all([backend.columns(STATE_NAMES), backend.counters()]);
  setMotion(scene, start, particles);
  return { particles, world: { ...start.world, counters: { ...start.world.counters, escaped, nonFinite } } };
}
