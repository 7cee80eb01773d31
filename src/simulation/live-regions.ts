// The emitters, sinks, probes and pins that code sets. An entry that has not changed stays the same object, so a game may set
// the whole list in every frame.
import { vec3 } from 'gl-matrix';
import { cachedByObject, memoized } from '../math/records.ts';
import { clamp } from '../math/scalars.ts';
import { lift, mapAxes } from '../math/vectors.ts';
import { speedBound } from '../mpm/cfl.ts';
import { parts } from '../scene/on-demand.ts';
import { resolveRegion, type Region, type Rider } from '../scene/regions.ts';
import { refuseSharedNames, resolveEmitter } from '../scene/resolve.ts';
import { refuseUnusedMaterial, type Emitter, type Lag, type ResolvedScene } from '../scene/resolved.ts';
import { regionListSchemas, type EmitterInput, type RegionList, type SinkInput } from '../scene/schema.ts';
import { sceneError, validate } from '../scene/validate.ts';

const schemas = memoized(regionListSchemas);

/** Seconds: the longest that an emitter takes to get to where it is aimed. */
const LONGEST_LAG = 1 / 30;
/** Of its speed. A greater change of velocity is a jump, and not a sweep. */
const LARGEST_SWEEP = 0.5;

/** An entry as it was given. An emitter also has what its sites and its next particles follow from. */
export interface Entry {
  input: SinkInput | EmitterInput;
  /** The scene's colliders that had been moved or removed when it was set. */
  gone?: string[];
  lag?: Lag;
}

/** The state of the scene in which a list is set. */
export interface Moment {
  given: ResolvedScene;
  scene: ResolvedScene;
  time: number;
  /** The length of the last frame. */
  lastFrame: number;
  gone(): string[];
}

/** Of everything that code has set. */
const entries = new WeakMap<Rider, Entry>();
let serials = 2 ** 16;

export function entryOf(rider: Rider): Entry {
  const { input, gone } = entries.get(rider)!;
  return { input, gone, lag: (rider as Emitter).lag };
}

export function checkList(list: RegionList, dim: 2 | 3, unchecked: unknown): Entry[] {
  return (validate(schemas(dim)[list], unchecked, [list]) as Entry['input'][]).map((input) => ({ input }));
}

const keyOf = cachedByObject((input: object) => JSON.stringify(input));

/** One of the list, now or at the start, that was made from the same input for the same carrier. */
function sameAs<Item extends Rider>({ given, scene }: Moment, list: RegionList, key: string): Item | undefined {
  const carried = ({ carrier }: Rider): boolean => !carrier || scene.colliders.includes(carrier);
  const written = (given.input[list] ?? []).findIndex((input) => keyOf(input) === key);
  const candidates = [
    given[list][written],
    scene[list].find((each) => entries.has(each) && keyOf(entries.get(each)!.input) === key),
  ];
  return candidates.find((each) => each && carried(each)) as Item | undefined;
}

export function resolveRegions(moment: Moment, list: Exclude<RegionList, 'emitters'>, wanted: Entry[]): Region[] {
  const { input: sceneInput, colliders } = moment.scene;
  const regions = wanted.map(({ input }, at) => {
    const key = keyOf(input);
    const region = sameAs<Region>(moment, list, key) ?? resolveRegion(input, sceneInput, colliders, `${list}[${at}]`);
    entries.set(region, { input });
    return region;
  });
  if (list === 'probes') refuseSharedNames(list, regions);
  return regions;
}

/** From where an emitter is now to where it is aimed, if that is near enough for one jet. */
function lagBetween({ scene, time, lastFrame }: Moment, before: Emitter, after: Emitter): Lag | undefined {
  const duration = Math.min(lastFrame, LONGEST_LAG);
  const { lag } = before;
  const left = lag ? clamp((lag.end - time) / lag.duration, 0, 1) : 0;
  const [from, to] = [before, after].map(({ shape }) => shape.pose.position);
  const position = mapAxes((axis) => from[axis] + left * lift(lag?.position)[axis] - to[axis]);
  const velocity = mapAxes((axis) => before.velocity[axis] + left * lift(lag?.velocity)[axis] - after.velocity[axis]);
  const sweeps =
    vec3.length(position) <= duration * speedBound(scene, 0) &&
    vec3.length(velocity) <= LARGEST_SWEEP * vec3.length(after.velocity);
  return duration > 0 && sweeps && before.carrier === after.carrier
    ? { position, velocity, end: time + duration, duration }
    : undefined;
}

export function resolveEmitters(moment: Moment, wanted: Entry[]): Emitter[] {
  const { given, scene } = moment;
  if (wanted.length > 0 && scene.maxParticles === undefined && given.emitters.length === 0) {
    throw sceneError('emitters', 'have no room for their particles; set "maxParticles" in the scene');
  }
  const named = wanted.map(({ input }, at) => ({ name: input.name ?? `emitters[${at}]` }));
  refuseSharedNames('emitters', named);
  const earlier = named.map(({ name }) =>
    scene.emitters.find((each) => each.name === name && each.opening === undefined),
  );
  const taken = new Set(earlier.map((each) => each?.slot));
  let free = 0;
  return wanted.map(({ input, ...saved }, at) => {
    const key = keyOf(input);
    const before = earlier[at];
    let emitter = sameAs<Emitter>(moment, 'emitters', key);
    // The same input may have been sampled among other colliders, which a checkpoint must know.
    let gone = emitter && entries.get(emitter)?.gone;
    if (!emitter) {
      emitter = resolveEmitter(input as EmitterInput, scene.input, scene.colliders, at);
      refuseUnusedMaterial(scene, emitter.material, `emitters[${at}].material`);
      gone = saved.gone ?? moment.gone();
      parts.nozzles!.prepareNozzle(
        { ...given, colliders: given.colliders.filter(({ name }) => !gone!.includes(name)) },
        emitter,
        at,
        true,
      );
    }
    if (emitter.shape !== before?.shape) {
      while (!before && taken.has(free)) free++;
      const { slot, serial } = before ?? { slot: free++, serial: serials++ };
      emitter = {
        ...emitter,
        ...named[at],
        slot,
        serial,
        lag: saved.lag ?? (before && lagBetween(moment, before, emitter)),
      };
    } else emitter = before;
    entries.set(emitter, { input, gone });
    return emitter;
  });
}
