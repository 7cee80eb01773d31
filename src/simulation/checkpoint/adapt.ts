// Makes a checkpoint fit a scene that has changed since. Everything is matched by name.
import { fromByteArray } from 'base64-js';
import { SiltError } from '../../errors.ts';
import { mapNames } from '../../math/records.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import { STATE_NAMES, type Columns } from '../../mpm/attributes.ts';
import { startingState, type GridColliderState } from '../../mpm/colliders/collider.ts';
import { ParticleStore } from '../../mpm/particles.ts';
import { relieve } from '../../mpm/relieve.ts';
import { LEAST_UNRELIEVED, levelsOf, stiffnessAt } from '../../mpm/stiffness.ts';
import { newEmitterState } from '../../mpm/world.ts';
import { isMoving, type Collider } from '../../scene/collider.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';
import { openingNames } from '../../scene/study-schema.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Changes, EventProgress, Ramp } from '../changes.ts';
import { onSolver } from '../check.ts';
import { LiveScene } from '../live-scene.ts';
import type { NamedBody, SavedBody } from '../named-bodies.ts';
import { originShiftFor } from '../origin.ts';
import { refusal } from './container.ts';
import { bodyDigests, colliderDigest, contentsOf, type Contents } from './contents.ts';
import { CHECKPOINT, type Adapter } from './file.ts';
import { carryOver, gridShift, layoutOf, softnessOf, type Layout } from './layout.ts';
import type { SavedState } from './version-1.ts';

/** The simulation that is to take the checkpoint. */
export interface Target {
  given: ResolvedScene;
  bodies: readonly NamedBody[];
  room: number;
}

const nameOf = (collider: Changes['colliders'][number]): string =>
  typeof collider === 'string' ? collider : collider.name!;

/** For a checkpoint that holds only digests of its scene. What those do not vouch for is taken to have changed. */
function assumed(
  given: ResolvedScene,
  { bodies }: Target,
  saved: SavedState,
  different: string[],
  hasOrigin: boolean,
  lost: string[],
): [Layout, Contents] {
  const sources = given.bodies.length + given.emitters.length > 0 ? ['bodies', 'emitters'] : ['colliders'];
  const needed = ['dim', 'cellSize', 'particlesPerCell', 'origin', ...(hasOrigin ? [] : sources)];
  const unknown = different.filter((field) => needed.includes(field));
  if (unknown.length > 0) {
    const mend = 'restore it in the scene that it is of, and save it again';
    throw refusal(CHECKPOINT, `does not say where its grid lay, which a change of ${unknown} can move; ${mend}`);
  }
  if (different.includes('materials'))
    lost.push('materials: have no names in this checkpoint, so they are matched by order');
  if (saved.particles.materials[0].some((material) => material >= given.materials.length)) {
    throw refusal(CHECKPOINT, 'has more materials than the scene, and does not name them');
  }
  const layout: Layout = { ...layoutOf(given, saved.world.level), solver: saved.solver ?? 'explicit', attributes: [] };
  const contents = contentsOf(given, given, bodies);
  if (different.includes('colliders')) contents.colliders = saved.changes.colliders.map((each) => [nameOf(each), '']);
  return [layout, contents];
}

/** Where it was, if it is the same or the scene is not what put it there. Otherwise where the scene now has it. */
function stateFor(
  live: LiveScene,
  collider: Collider,
  old: GridColliderState | undefined,
  same: boolean,
): GridColliderState {
  const fresh = { ...startingState(live.scene, collider), justPlaced: true };
  if (!old || !(same || collider.body || live.commands.has(collider.name))) return fresh;
  const { age, phase, segment, justPlaced } = same ? old : fresh;
  return { ...old, age, phase, segment, justPlaced, touches: undefined };
}

/** A body that is no longer the scene's own keeps its name, and takes its present shape for its first. */
function bodiesFor(
  { given, bodies }: Target,
  saved: SavedState,
  contents: Contents,
  particles: Columns,
  lost: string[],
): SavedBody[] {
  const digests = bodyDigests(given);
  const [ids] = particles.ids;
  const list = saved.bodies ?? contents.bodies.map(({ digest: _, ...body }) => body);
  for (const { name } of bodies.filter(
    ({ name }) => ![...contents.bodies, ...list].some((each) => each.name === name),
  )) {
    lost.push(`bodies: ${JSON.stringify(name)} is new, and has no particles until a reset`);
  }
  return list.map((body: SavedBody) => {
    const { name, firstId, count } = body;
    if (body.rest !== undefined) return body;
    const { digest } = contents.bodies.find((each) => each.firstId === firstId && each.name === name)!;
    const twin = bodies.find((each, at) => each.name === name && each.count === count && digests[at] === digest);
    if (twin?.firstId === firstId) return body;
    const rest = twin?.restPositions() ?? new Float32Array(given.dim * count);
    if (!twin)
      lost.push(
        `bodies: ${JSON.stringify(name)} has changed, so it keeps its particles, and its rotation counts from now`,
      );
    let first: number | undefined;
    ids.forEach((id, row) => {
      if (twin || id < firstId || id >= firstId + count) return;
      first ??= row;
      particles.positions.forEach(
        (steps, axis) => (rest[given.dim * (id - firstId) + axis] = (steps[row] - steps[first!]) / CELL_STEPS),
      );
    });
    return { ...body, rest: fromByteArray(new Uint8Array(rest.buffer)) };
  });
}

/** Gives the softest level that is as stiff as the particles were. Their strains shrink to keep their stresses. */
function stiffened(scene: ResolvedScene, from: Layout, particles: Columns): [Columns, number] {
  const softness = softnessOf(from, scene);
  const { ratio, softest } = levelsOf(scene);
  let level = softest;
  while (level > 0 && stiffnessAt(scene, level) < LEAST_UNRELIEVED * from.stiffness) level--;
  const share = softness * ratio ** level;
  if (share >= LEAST_UNRELIEVED || scene.solver !== 'explicit') return [particles, level];
  const store = new ParticleStore();
  store.append(scene, particles);
  relieve(scene, store, share);
  return [mapNames(STATE_NAMES, (name) => store.columns(scene, name)), level];
}

/** The changes from code that are to be made again. `digests` are those of the colliders of the checkpoint's scene. */
function changesFor(
  given: ResolvedScene,
  changes: Changes,
  layout: Layout,
  digests: Map<string, string>,
  lost: string[],
): Changes {
  const added = given.colliders.filter(({ name }) => !digests.has(name)).map(({ name }) => name);
  const far = gridShift(layout, given).some((cells) => Math.abs(cells) > GRID_CELLS / 4);
  const originShift = (changes.originShift ?? far) ? originShiftFor(given, layout.origin) : undefined;
  const isRedrawn = (name: string): boolean =>
    given.colliders.some((each) => each.name === name && digests.get(name) !== colliderDigest(each));
  const shapes = changes.shapes?.filter(([name]) => !isRedrawn(name));
  for (const [name] of changes.shapes?.filter(([name]) => isRedrawn(name)) ?? []) {
    lost.push(`colliders: ${JSON.stringify(name)} has changed, so it loses the shape that code gave it`);
  }
  const commands: Changes['commands'] = changes.commands.map(([name, command]) => [
    name,
    isRedrawn(name) ? { ...command, reshape: undefined } : command,
  ]);
  return { ...changes, shapes, commands, originShift, colliders: [...changes.colliders, ...added], addedMaterials: [] };
}

/** Gives each collider's state, and the names and times of those whose motion starts again. */
function collidersFor(
  given: ResolvedScene,
  live: LiveScene,
  { world, changes }: SavedState,
  digests: Map<string, string>,
  shift: Vec3,
  lost: string[],
): { colliders: GridColliderState[]; restarted: [string, number][] } {
  const oldNames = changes.colliders.map(nameOf);
  const restarted: [string, number][] = [];
  const colliders = live.scene.colliders.map((collider) => {
    const { name } = collider;
    const old = world.colliders[oldNames.indexOf(name)] as GridColliderState | undefined;
    const same = !given.colliders.includes(collider) || digests.get(name) === colliderDigest(collider);
    const moved = old && { ...old, position: mapAxes((axis) => old.position[axis] + shift[axis]) };
    if (!same && isMoving(collider) && !collider.body) {
      restarted.push([name, live.time]);
      if (old) lost.push(`colliders: ${JSON.stringify(name)} has changed, so its motion starts again`);
    }
    return stateFor(live, collider, moved, same);
  });
  for (const each of changes.colliders) {
    if (typeof each !== 'string' || given.colliders.some(({ name }) => name === each)) continue;
    lost.push(`colliders: ${JSON.stringify(each)} is not in the scene`);
  }
  return { colliders, restarted };
}

function eventsFor({ scene, time }: LiveScene, saved: SavedState, different: string[], lost: string[]): EventProgress {
  const isKept = ({ material }: Ramp): boolean => !material || scene.materials.some(({ name }) => name === material);
  const events = { ...saved.events, ramps: saved.events?.ramps?.filter(isKept) };
  if (different.includes('events')) {
    // One that is due just now has yet to happen.
    events.passed = Math.max(events.passed ?? -1, (1 - 1e-9) * time - 1e-12);
    if (time > 0) lost.push('events: have changed, and only those that are still to come will happen');
  }
  return events;
}

/** It adds a sentence to `lost` for each thing that it cannot carry over. */
export function adapterFor(target: Target, lost: string[]): Adapter {
  return (saved, different, theirs) => {
    const { world, changes } = saved;
    const given = onSolver(target.given, saved.solver);
    const [layout, contents] = saved.layout
      ? [saved.layout, saved.contents!]
      : assumed(given, target, saved, different, 'origin' in theirs, lost);
    const digests = new Map(contents.colliders);
    const wanted = changesFor(given, changes, layout, digests, lost);
    const live = new LiveScene(given, wanted, saved.speedBounds.time, ({ message }) =>
      lost.push(`A change from code is left out: ${message}`),
    );

    const carried = carryOver(saved.particles, layout, live.scene, CHECKPOINT.noun);
    const count = carried.particles.ids[0].length;
    const shift = gridShift(layout, live.scene);
    if (count > target.room) {
      const fault = `This checkpoint has ${count} particles, and the scene has room for ${target.room}`;
      throw new SiltError('limit-exceeded', `${fault}. Raise "maxParticles".`);
    }
    lost.push(...carried.dropped.map((cause) => `${cause}; they are left out`), ...carried.lost);
    for (const material of new Set(carried.particles.materials[0])) live.addMaterial(material);
    const { scene } = live;
    const bodies = bodiesFor(target, saved, contents, carried.particles, lost);
    const [particles, level] = stiffened(scene, layout, carried.particles);

    const { colliders, restarted } = collidersFor(given, live, saved, digests, shift, lost);
    const emitters = scene.emitters.map(
      ({ name }) => world.emitters[contents.emitters.indexOf(name)] ?? newEmitterState(),
    );
    const passed = openingNames(scene.input).map(
      (name) => world.counters.passed?.[contents.openings?.indexOf(name) ?? -1] ?? 0,
    );
    const removed = world.counters.removed + saved.particles.ids[0].length - count;
    const events = eventsFor(live, saved, different, lost);
    // What slept may no longer be at rest.
    const disturbances = (world.disturbances ?? 0) - Number(different.length > 0);
    return {
      ...saved,
      particles,
      bodies,
      events,
      solver: scene.solver === 'explicit' ? undefined : scene.solver,
      adopted: different.length > 0 ? true : saved.adopted,
      changes: { ...live.changes, addedAt: [...(changes.addedAt ?? []), ...restarted] },
      world: {
        ...world,
        colliders,
        emitters,
        level,
        disturbances,
        counters: { ...world.counters, removed, passed: passed.length > 0 ? passed : undefined },
      },
    };
  };
}
