import { vec3 } from 'gl-matrix';
import { upAxis } from '../math/up.ts';
import type { Bounds } from '../math/vectors.ts';
import { isClosedContainer } from '../scene/collider.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { frameScene, radiusOf } from './framing.ts';

/** What pictures take from a scene as it starts, so that they do not jump when it is changed live. */
export interface Appearance {
  bounds: Bounds;
  /** The height of the floor that containers stand on, if there are any. */
  ground: number | undefined;
  /** Metres that light gets into a liquid. It grows with the scene, so that a cup is as deep in colour as a lake. */
  clarity: number;
  /** The speed after the scene's longest fall. Liquid turns white at it, and the colour ramp ends there. */
  topSpeed: number;
}

export function appearanceOf(scene: ResolvedScene, bounds = frameScene(scene)): Appearance {
  const { colliders, energy, gravity } = scene;
  const containers = colliders.filter(isClosedContainer);
  const axis = upAxis(scene.up);
  const grounded = containers.length > 0 && gravity[axis] < 0;
  return {
    bounds,
    ground: grounded ? Math.min(...containers.map(({ shape }) => shape.bounds.min[axis])) : undefined,
    clarity: Math.min(radiusOf(bounds), Math.max(1.5 * radiusOf(scene.bounds), 20 * scene.spacing)),
    topSpeed: Math.sqrt(energy.speed ** 2 + 2 * vec3.length(gravity) * energy.drop) || 1,
  };
}
