import { vec3 } from 'gl-matrix';
import type { Backend, Start } from '../backends/backend.ts';
import { lift, type Vec3 } from '../math/vectors.ts';
import { ATTRIBUTES, firstParticles, STATE_NAMES, type Columns } from '../mpm/attributes.ts';
import { frameTiming, speedBound } from '../mpm/cfl.ts';
import { candidate } from '../mpm/choose.ts';
import { partOf } from '../mpm/schedule.ts';
import type { World } from '../mpm/world.ts';
import { forcedSpeed } from '../scene/forces.ts';
import { CELL_STEPS, fromGrid } from '../scene/lattice.ts';
import { presentMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { spinGradient, velocityAt, type SampledBody } from '../scene/sample.ts';
import { sceneError } from '../scene/validate.ts';
import type { Observer } from './observer.ts';
import { readParticles } from './read-particles.ts';
import type { Particles } from './simulator.ts';

const ROUNDS = 8;
/** Of 1 / rate. Motion that is critically damped falls to a few pieces in a thousand in that time. */
const ROUND_LENGTH = 12;
/** At rest, the damping holds back less than this share of the load. */
const REST = 2e-3;
/** In cells. */
const PATCH = 6;
/** Reports of progress in a round. */
const REPORTS = 20;
/** Of the height of the fall: over what default stiffnesses give under their own weight, also with `realTime`. */
const LARGEST_SETTLEMENT = { exact: 0.04, realTime: 0.12 };

export interface Settled {
  particles: Columns;
  world: World;
}

/** The root mean square. A liquid at rest keeps small eddies for good, so its velocities are first averaged over patches. */
function bulkSpeed({ dim, cellSize, materials, bounds }: ResolvedScene, particles: Particles): number {
  const { count, positions, velocities } = particles;
  const patches = new Map<string, { sum: Vec3; count: number }>();
  let squares = 0;
  for (let row = 0; row < count; row++) {
    const [position, velocity] = [positions, velocities].map((all) =>
      lift([...all.subarray(dim * row, dim * row + dim)]),
    );
    if (materials[particles.materials[row]].deforms) {
      squares += vec3.squaredLength(velocity);
      continue;
    }
    const key = position.map((metres, axis) => Math.floor((metres - bounds.min[axis]) / (PATCH * cellSize))).join();
    const patch = patches.get(key) ?? patches.set(key, { sum: lift(), count: 0 }).get(key)!;
    vec3.add(patch.sum, patch.sum, velocity);
    patch.count++;
  }
  for (const patch of patches.values()) squares += vec3.squaredLength(patch.sum) / patch.count;
  return Math.sqrt(squares / count);
}

/** Visits each particle that is left, with its place among those of its body, its row, and where it now lies. */
function eachParticle(
  scene: ResolvedScene,
  { samples }: Start,
  { ids: [ids], positions }: Columns,
  visit: (sample: SampledBody, index: number, row: number, point: Vec3) => void,
): void {
  const point = lift();
  let [row, first] = [0, 0];
  for (const sample of samples) {
    for (; ids[row] < first + sample.count; row++) {
      positions.forEach((steps, axis) => (point[axis] = fromGrid(scene, steps[row] / CELL_STEPS, axis)));
      visit(sample, ids[row] - first, row, point);
    }
    first += sample.count;
  }
}

/** The bodies' own velocities, which they get once the scene has settled. */
function setMotion(scene: ResolvedScene, start: Start, particles: Columns): void {
  const entries = ATTRIBUTES.affine.stored(scene);
  const velocity = lift();
  eachParticle(scene, start, particles, (sample, index, row, point) => {
    const affine = spinGradient(sample.body);
    velocityAt(velocity, sample, index, point);
    particles.velocities.forEach((column, axis) => (column[row] = velocity[axis]));
    particles.affine.forEach((column, at) => (column[row] = affine[entries[at]]));
  });
}

/** Warns of material that can yield and has moved further than its weight would strain it: a slope that has failed. */
function warnOfFailure(scene: ResolvedScene, start: Start, particles: Columns, observer: Observer): void {
  const moved = scene.materials.map(() => 0);
  eachParticle(scene, start, particles, ({ body, positions }, index, _, point) => {
    const shift = particles.positions.map((_, axis) => point[axis] - positions[3 * index + axis]);
    moved[body.material] = Math.max(moved[body.material], Math.hypot(...shift));
  });
  const allowed = Math.max(
    scene.cellSize / 2,
    LARGEST_SETTLEMENT[scene.realTime ? 'realTime' : 'exact'] * Math.sqrt(scene.context.softening) * scene.energy.drop,
  );
  scene.materials.forEach(({ name, type, deforms }, at) => {
    if (type === 'elastic' || !deforms || moved[at] <= allowed) return;
    const fault = `materials.${name} moved by up to ${moved[at].toPrecision(2)} m while it settled`;
    observer.warn(`settle: ${fault}, so it does not start as it was drawn. To see it fail or fall, remove "settle".`);
  });
}

/**
 * Damps the material to rest, and gives it as it then lies. The first round damps sound critically; each one after it
 * damps half as hard for twice as long, for slower motion such as bending.
 */
export async function settle(
  scene: ResolvedScene,
  backend: Backend,
  start: Start,
  observer: Observer,
): Promise<Settled> {
  const size = Math.max(vec3.distance(scene.bounds.min, scene.bounds.max), scene.cellSize);
  const forced = scene.forces.reduce((sum, force) => sum + forcedSpeed(force, size) ** 2 / (2 * size), 0);
  const load = vec3.length(scene.gravity) + forced;
  // An incompressible liquid has no sound, only waves on its surface.
  const slowestWave = Math.min(...presentMaterials(scene).map(({ waveSpeed }) => waveSpeed || Math.sqrt(load * size)));
  const still = start.samples.map((sample) => {
    return { ...sample, body: { ...sample.body, velocity: lift(), spin: lift() }, velocities: undefined };
  });
  await backend.load(scene, firstParticles(scene, still), start.world);
  let resting = load === 0 || start.world.counters.created === 0;
  for (let round = 0; !resting; round++) {
    if (round === ROUNDS) {
      throw sceneError('settle', 'the material does not come to rest; give it something to lie on, or remove "settle"');
    }
    const rate = (Math.PI * slowestWave) / size / 2 ** round;
    const timing = { ...frameTiming(scene, ROUND_LENGTH / rate, speedBound(scene, 0)), settling: rate };
    const whole = candidate(scene, timing);
    const { length } = whole.schedule.intervals;
    const each = Math.ceil(length / REPORTS);
    for (let done = 0; done < length; done += each) {
      observer.settling?.(round + 1, done / length);
      const schedule = partOf(whole.schedule, done, done + each);
      await backend.run({ candidates: [{ ...whole, schedule }], commands: new Map() });
    }
    resting = rate * bulkSpeed(scene, await readParticles(scene, backend)) < REST * load;
  }
  const [particles, { escaped, nonFinite }] = await Promise.all([backend.columns(STATE_NAMES), backend.counters()]);
  warnOfFailure(scene, start, particles, observer);
  setMotion(scene, start, particles);
  // These count from time zero.
  for (const column of [...particles.displacements, ...particles.plasticStrains]) column.fill(0);
  return { particles, world: { ...start.world, counters: { ...start.world.counters, escaped, nonFinite } } };
}
