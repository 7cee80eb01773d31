import { vec3 } from 'gl-matrix';
import { SiltError } from '../errors.ts';
import { frameScene } from '../io/picture/framing.ts';
import { lift, type Bounds } from '../math/vectors.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { radiusOf } from './camera.ts';

export interface BoundsInput {
  min: readonly number[];
  max: readonly number[];
}

/** What pictures take from a scene as it starts, so that they do not jump when it is changed live. */
export interface Setting {
  bounds: Bounds;
  /** The height of the floor, if one is to be drawn. */
  ground: number | undefined;
  /** Metres that light gets into a liquid: in step with the material's size, so that a cup looks as wet as a lake. */
  clarity: number;
  /** Of the scene's longest fall. */
  topSpeed: number;
}

function checkedBounds({ min, max }: BoundsInput, dim: number): Bounds {
  const sides = Array.from({ length: dim }, (_, axis) => max?.[axis] - min?.[axis]);
  if (sides.every((side) => side > 0 && side < Infinity)) return { min: lift(min), max: lift(max) };
  throw new SiltError('invalid-argument', `bounds needs ${dim} finite numbers in min, each below the one in max.`);
}

/** Containers stand on a floor. */
function groundOf({ colliders, gravity }: ResolvedScene): number | undefined {
  const containers = colliders.filter(({ container, shape }) => container && shape.type !== 'plane');
  if (containers.length === 0 || gravity[1] >= 0) return undefined;
  return Math.min(...containers.map(({ shape }) => shape.bounds.min[1]));
}

export function settingOf(scene: ResolvedScene, given?: BoundsInput): Setting {
  const { energy, gravity, dim } = scene;
  const bounds = given ? checkedBounds(given, dim) : frameScene(scene);
  return {
    bounds,
    clarity: Math.min(radiusOf(bounds), Math.max(1.5 * radiusOf(scene.bounds), 20 * scene.spacing)),
    ground: groundOf(scene),
    topSpeed: Math.sqrt(energy.speed ** 2 + 2 * vec3.length(gravity) * energy.drop) || 1,
  };
}
