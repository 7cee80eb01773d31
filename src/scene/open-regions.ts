// The emitters, pins and sinks that a scene's inlets and outlets add to its own.
import { lift } from '../math/vectors.ts';
import { attributeNumbers, resolveAttributes } from './attributes.ts';
import type { Collider } from './collider.ts';
import { plugOf } from './plug.ts';
import { materialNamed, resolveRegion, type Region } from './regions.ts';
import type { Emitter } from './resolved.ts';
import { MAX_REGIONS, type Scene } from './schema.ts';
import { MAX_OPENINGS, openingNames } from './study-schema.ts';
import { sceneError } from './validate.ts';

/** Past the serial numbers of a scene's emitters, and before those of code's. */
const FIRST_SERIAL = 2 ** 15;

export function openRegions(
  scene: Scene,
  spacing: number,
  colliders: readonly Collider[],
): { emitters: Emitter[]; pins: Region[]; sinks: Region[] } {
  const { inlets = [], outlets = [] } = scene;
  const names = openingNames(scene);
  const pathOf = (at: number): string => (at < inlets.length ? `inlets[${at}]` : `outlets[${at - inlets.length}]`);
  if (names.length > MAX_OPENINGS)
    throw sceneError('outlets', `and inlets are ${names.length} together; the limit is ${MAX_OPENINGS}`);
  const twice = names.findIndex((name, at) => names.indexOf(name) < at);
  if (twice >= 0) throw sceneError(`${pathOf(twice)}.name`, `${JSON.stringify(names[twice])} is taken; choose another`);
  const made = inlets.map((input, opening) => {
    const path = pathOf(opening);
    const { start = 0, stop = Infinity } = input;
    if (stop < start) throw sceneError(`${path}.stop`, `must be at least "start", which is ${start}`);
    const { layer, moving, backing, velocity, discharge } = plugOf(input, scene, spacing, colliders, path);
    const common = { name: path, opening, carrier: undefined, material: undefined };
    const emitter: Emitter = {
      ...common,
      shape: layer,
      velocity,
      spin: lift(),
      fragment: 0,
      rate: discharge,
      start,
      stop,
      slot: MAX_REGIONS + opening,
      serial: FIRST_SERIAL + opening,
      material: materialNamed(input.material, scene, path),
      attributes: attributeNumbers(resolveAttributes(scene.attributes), input.attributes, `${path}.attributes`),
    };
    return {
      emitter,
      pins: [
        { ...common, shape: moving, flow: { velocity, start, stop } },
        { ...common, shape: backing },
      ],
    };
  });
  const sinks = outlets.map(({ level, ...input }, at) => {
    const opening = inlets.length + at;
    return { ...resolveRegion(input, scene, colliders, pathOf(opening)), opening, level };
  });
  return { emitters: made.map(({ emitter }) => emitter), pins: made.flatMap(({ pins }) => pins), sinks };
}
