import { vec3 } from 'gl-matrix';
import { lift } from '../math/vectors.ts';
import type { Backend, ParticleColumns, Start } from './backend.ts';
import { forcedSpeed } from './forces.ts';
import { fromGrid, CELL_STEPS } from './lattice.ts';
import { planFrame, speedBound } from './plan.ts';
import type { ResolvedScene } from './resolve.ts';
import { spinGradient, velocityAt } from './sample.ts';
import { matrixEntries, usedMaterials } from './used.ts';
import { sceneError } from './validate.ts';

const ROUNDS = 8;
/** Of 1 / rate. Motion that is critically damped falls to a few parts in a thousand in that time. */
const ROUND_LENGTH = 12;
/** At rest, the damping holds back less than this share of the load. */
const REST = 2e-3;

/** The bodies' own velocities, which they get once the scene has settled. */
function setMotion(scene: ResolvedScene, { batches }: Start, particles: ParticleColumns): void {
  const entries = matrixEntries(scene.dim);
  const [point, velocity] = [lift(), lift()];
  let [row, first] = [0, 0];
  for (const batch of batches) {
    const gradient = spinGradient(batch.body);
    for (; particles.ids[0][row] < first + batch.count; row++) {
      particles.positions.forEach((steps, axis) => (point[axis] = fromGrid(scene, steps[row] / CELL_STEPS, axis)));
      velocityAt(velocity, batch, particles.ids[0][row] - first, point);
      particles.velocities.forEach((column, axis) => (column[row] = velocity[axis]));
      particles.gradients.forEach((column, at) => (column[row] = gradient[entries[at]]));
    }
    first += batch.count;
  }
}

/**
 * Damps the material to rest, and gives it as it then lies. The first round damps sound critically; each one after it
 * damps half as hard for twice as long, for slower motion such as bending.
 */
export async function settle(scene: ResolvedScene, backend: Backend, start: Start): Promise<ParticleColumns> {
  const size = Math.max(vec3.distance(scene.bounds.min, scene.bounds.max), scene.cellSize);
  const forced = scene.forces.reduce((sum, force) => sum + forcedSpeed(force, size) ** 2 / (2 * size), 0);
  const load = vec3.length(scene.gravity) + forced;
  const slowestWave = Math.min(...usedMaterials(scene).map(({ waveSpeed }) => waveSpeed));
  const still = start.batches.map(({ body, count, positions }) => {
    return { body: { ...body, velocity: lift(), spin: lift() }, count, positions };
  });
  await backend.load(still, start.world);
  let resting = load === 0 || start.world.counts.created === 0;
  for (let round = 0; !resting; round++) {
    if (round === ROUNDS) {
      throw sceneError('settle', 'the material does not come to rest; give it something to lie on, or remove "settle"');
    }
    const rate = (Math.PI * slowestWave) / size / 2 ** round;
    await backend.run({ ...planFrame(scene, ROUND_LENGTH / rate, speedBound(scene, 0)), settling: rate });
    const { count, velocities } = await backend.read([]);
    let squares = 0;
    for (const speed of velocities) squares += speed * speed;
    resting = rate * Math.sqrt(squares / count) < REST * load;
  }
  const { particles, world } = await backend.save();
  setMotion(scene, start, particles);
  Object.assign(start.world.counts, { escaped: world.counts.escaped, nonFinite: world.counts.nonFinite });
  return particles;
}
