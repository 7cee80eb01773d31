// The bodies that have names. A body is a run of ids, so it costs the particles nothing.
import { vec3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { show } from '../errors.ts';
import { memoized } from '../math/records.ts';
import { lift, vectorSchema, type Dim } from '../math/vectors.ts';
import type { IdRange, Push } from '../mpm/body-sums.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { sampleBody, type SampledBody } from '../scene/sample.ts';
import { indexNamed, sceneError, validate } from '../scene/validate.ts';

export interface NamedBody extends IdRange {
  name: string;
  /** Kilograms, when it was made. */
  mass: number;
  /** While a backend has yet to say which ids it has. With no room for it, its count becomes 0. */
  arriving?: Promise<unknown>;
}

/** Its rest positions are float32, in base 64. */
export type SavedBody = Pick<NamedBody, 'name' | 'firstId' | 'count' | 'mass'> & { rest?: string };

function restPositions({ dim, cellSize }: ResolvedScene, { body, count, positions }: SampledBody): Float32Array {
  const rest = new Float32Array(dim * count);
  const center = body.shape.pose.position;
  return rest.map((_, at) => (positions[3 * Math.floor(at / dim) + (at % dim)] - center[at % dim]) / cellSize);
}

function namedBody(
  scene: ResolvedScene,
  name: string,
  { body, count }: SampledBody,
  rest: () => Float32Array,
): NamedBody {
  let kept: Float32Array | undefined;
  const mass = count * scene.materials[body.material].density * scene.particleVolume;
  return { name, firstId: 0, count, mass, restPositions: () => (kept ??= rest()) };
}

/** They are sampled again when they are first asked about, so that a scene that never asks keeps no positions. */
export function bodiesOfScene(scene: ResolvedScene, samples: readonly SampledBody[]): NamedBody[] {
  let nextId = 0;
  return samples.flatMap((sample, at) => {
    const { name } = scene.input.bodies![at];
    const firstId = (nextId += sample.count) - sample.count;
    return name === undefined ? [] : [{ ...namedBody(scene, name, sample, resampler(scene, at)), firstId }];
  });
}

const resampler = (scene: ResolvedScene, at: number) => (): Float32Array =>
  restPositions(scene, sampleBody(scene, scene.bodies[at], at));

export function addedBody(scene: ResolvedScene, name: string, sample: SampledBody): NamedBody {
  const rest = restPositions(scene, sample);
  return namedBody(scene, name, sample, () => rest);
}

/** A body that code has added takes its name from any before it. */
export function withoutReplaced(bodies: readonly NamedBody[], ofScene: readonly NamedBody[]): NamedBody[] {
  const own = new Set(ofScene);
  const latest = new Map(bodies.filter((body) => !own.has(body) && body.count > 0).map((body) => [body.name, body]));
  return bodies.filter((body) => (own.has(body) ? !latest.has(body.name) : latest.get(body.name) === body));
}

const pushSchema = memoized((dim: Dim) =>
  z.strictObject({ impulse: vectorSchema(dim), point: z.optional(vectorSchema(dim)) }),
);

/** A push at the rim of a disc moves that rim this many times as fast as the centre. A rod's end is the worst. */
const RIM_FACTOR = 4;

export function indexOfOnlyBody(name: string, names: readonly string[]): number {
  const at = indexNamed(name, names, 'bodies', 'name');
  if (names.lastIndexOf(name) === at) return at;
  throw sceneError('name', `${show(name)} names several bodies; give each its own`);
}

/** Gives the push, and the greatest speed that it can add. */
export function checkPush(dim: Dim, bodies: readonly NamedBody[], name: string, unchecked: unknown): [Push, number] {
  const names = bodies.map((body) => body.name);
  const at = indexOfOnlyBody(name, names);
  const { impulse, point } = validate(pushSchema(dim), unchecked, ['push']);
  const speed = (vec3.length(lift(impulse)) / bodies[at].mass) * (point ? RIM_FACTOR : 1);
  return [{ impulse: lift(impulse), point: point && lift(point) }, bodies[at].count && speed];
}

/** Those of a checkpoint. */
export function loadBodies(saved: readonly SavedBody[], ofScene: readonly NamedBody[]): NamedBody[] {
  return saved.flatMap(({ rest, ...body }) => {
    if (rest === undefined)
      return ofScene.filter(({ firstId, count }) => firstId === body.firstId && count === body.count);
    const positions = new Float32Array(Uint8Array.from(atob(rest), (letter) => letter.charCodeAt(0)).buffer);
    return [{ ...body, restPositions: () => positions }];
  });
}
