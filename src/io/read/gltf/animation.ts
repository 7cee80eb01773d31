// Poses a glTF's nodes as one of its animations has them at a time (glTF 2.0, section 3.11 and appendix C).
import type { Accessor, AnimationChannel, Document, GLTF, vec3, vec4 } from '@gltf-transform/core';
import { quat } from 'gl-matrix';
import { suggest } from '../../../arguments.ts';
import { mix } from '../../../math/scalars.ts';
import { badFile, type InputFile } from '../input.ts';
import type { Item, Source } from './schema.ts';
import type { Storage } from './storage.ts';

const TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** By its name or number; the first for `true`. */
export function chooseAnimation(source: Source, wanted: true | string | number): Item<'animations'> {
  const all = Array.from({ length: source.count('animations') }, (_, index) => source.item('animations', index));
  if (all.length === 0) throw badFile(source.file, 'it has no animation. Export it with one, or remove "animation".');
  const names = all.map(({ name }, index) => name ?? String(index));
  const found = all[typeof wanted === 'string' ? names.indexOf(wanted) : wanted === true ? 0 : wanted];
  if (found) return found;
  const advice = typeof wanted === 'string' ? suggest(wanted, names) : `they count from 0 to ${all.length - 1}`;
  throw badFile(source.file, `it has no animation ${JSON.stringify(wanted)}; ${advice}`);
}

/** Only the channels that move nodes or morph them. */
export async function trimAnimation(
  source: Source,
  storage: Storage,
  given: Item<'animations'>,
): Promise<GLTF.IAnimation> {
  const animation: GLTF.IAnimation = { channels: [], samplers: [] };
  for (const { sampler, target } of given.channels) {
    if (target.node === undefined || !Object.hasOwn(TYPES, target.path)) continue;
    const path = target.path as keyof typeof TYPES;
    if (!given.samplers[sampler])
      throw badFile(source.file, `its animation uses sampler ${sampler}, which is missing.`);
    source.item('nodes', target.node);
    const { input, output, interpolation } = given.samplers[sampler];
    const accessors = {
      input: await storage.accessor(input, 'SCALAR'),
      output: await storage.accessor(output, TYPES[path]),
    };
    animation.channels.push({ sampler: animation.samplers.length, target: { node: target.node, path } });
    animation.samplers.push({ ...accessors, interpolation });
  }
  return animation;
}

const numbersIn = (accessor: Accessor): number[] =>
  Array.from({ length: accessor.getCount() }, (_, at) => accessor.getElement(at, [] as number[])).flat();

function trackOf(file: InputFile, channel: AnimationChannel): { end: number; valueAt(time: number): number[] } {
  const sampler = channel.getSampler()!;
  const turns = channel.getTargetPath() === 'rotation';
  const [times, values] = [sampler.getInput()!, sampler.getOutput()!].map(numbersIn);
  const interpolation = sampler.getInterpolation();
  // A spline's key is a slope before it, its value, and a slope after it.
  const parts = interpolation === 'CUBICSPLINE' ? 3 : 1;
  const width = values.length / (parts * times.length);
  const fits =
    channel.getTargetPath() === 'weights' ? Number.isInteger(width) : width === sampler.getOutput()!.getElementSize();
  if (!fits)
    throw badFile(file, `its animation has ${times.length} times, but ${sampler.getOutput()!.getCount()} values.`);
  if (!times.every((time, at) => time < Infinity && time >= (times[at - 1] ?? -Infinity))) {
    throw badFile(file, "its animation's times are not in order.");
  }
  const part = (key: number, side = 0): number[] => {
    const start = width * (parts * key + (parts >> 1) + side);
    return values.slice(start, start + width);
  };
  const valueAt = (time: number): number[] => {
    const next = times.findIndex((each) => each > time);
    if (next <= 0) return part(next === 0 ? 0 : times.length - 1);
    const from = part(next - 1);
    const to = part(next);
    const span = times[next] - times[next - 1];
    const t = (time - times[next - 1]) / span;
    if (interpolation === 'STEP') return from;
    if (parts === 1)
      return turns
        ? (quat.slerp([0, 0, 0, 0], from as quat, to as quat, t) as number[])
        : from.map((value, at) => mix(value, to[at], t));
    const leaving = part(next - 1, 1);
    const arriving = part(next, -1);
    return from.map(
      (value, at) =>
        mix(value, to[at], t * t * (3 - 2 * t)) + span * t * (1 - t) * ((1 - t) * leaving[at] - t * arriving[at]),
    );
  };
  return { end: times.at(-1)!, valueAt };
}

/** Of the one animation that a trimmed document has. */
export function playerOf(file: InputFile, document: Document): { duration: number; seek(time: number): void } {
  const channels = document.getRoot().listAnimations()[0].listChannels();
  const tracks = channels.map((channel) => trackOf(file, channel));
  const seek = (time: number): void =>
    channels.forEach((channel, at) => {
      const node = channel.getTargetNode()!;
      const path = channel.getTargetPath();
      const value = tracks[at].valueAt(time);
      if (path === 'weights') node.setWeights(value);
      else if (path === 'rotation') node.setRotation(quat.normalize(value as quat, value as quat) as vec4);
      else node[path === 'scale' ? 'setScale' : 'setTranslation'](value as vec3);
    });
  return { duration: tracks.reduce((most, { end }) => Math.max(most, end), 0), seek };
}
