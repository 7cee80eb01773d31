import { vec3 } from 'gl-matrix';
import type { Material } from '../../materials/index.ts';
import { mapAxes, type Bounds } from '../../math/vectors.ts';
import { isMoving, type Collider } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { ENDLESS, Shape } from '../../shapes/shape.ts';
import { frameScene } from './framing.ts';
import { painter2d } from './paint-2d.ts';
import { painter3d } from './paint-3d.ts';
import type { Look, Painter, Poses, Solid, Stage } from './picture.ts';

/** Materials with no `color` take these in turn. */
const COLORS: Record<Look['finish'], string[]> = {
  liquid: ['#1673d1', '#d98e1f', '#1fa882', '#b0409c'],
  solid: ['#f0604d', '#f5b83d', '#6cc46a', '#a583e8'],
  grainy: ['#d9b36c', '#a3714a', '#8d949e'],
};
const SNOW = '#e8eef5';

function finishOf({ type, loose }: Material): Look['finish'] {
  if (type === 'fluid') return 'liquid';
  return loose ? 'grainy' : 'solid';
}

export function looksOf(materials: readonly Material[]): Look[] {
  const taken = { liquid: 0, solid: 0, grainy: 0 };
  return materials.map((material) => {
    const finish = finishOf(material);
    const next = (): string => COLORS[finish][taken[finish]++ % COLORS[finish].length];
    const hex = material.color ?? (material.type === 'snow' ? SNOW : next());
    return { finish, color: mapAxes((channel) => parseInt(hex.slice(1 + 2 * channel, 3 + 2 * channel), 16)) };
  });
}

function solidAt({ shape, container }: Collider, pose: Poses[number]): Solid {
  const placed = new Shape(shape.type, shape.geometry, resolvePose(pose));
  const sign = container ? -1 : 1;
  const encloses = container || shape.geometry.halfExtents[0] >= ENDLESS;
  return { distance: (x, y, z) => sign * placed.distance(x, y, z), encloses };
}

export interface PictureOptions {
  /** Pixels along the longer side. */
  size: number;
  /** The part of the world to show; by default, where the material is likely to go. */
  view?: Bounds;
}

/** Draws the frames of a scene, with no GPU. */
export function createPainter(scene: ResolvedScene, { size, view = frameScene(scene) }: PictureOptions): Painter {
  const { colliders, energy } = scene;
  const moves = colliders.some(isMoving);
  let solids: Solid[] | undefined;
  const solidsAt = (poses: Poses): Solid[] => {
    if (moves || !solids) solids = colliders.map((collider, at) => solidAt(collider, poses[at]));
    return solids;
  };
  const stage: Stage = {
    view,
    spacing: scene.spacing,
    fastSpeed: Math.sqrt(energy.speed ** 2 + 2 * vec3.length(scene.gravity) * energy.drop) || 1,
    looks: looksOf(scene.materials),
    solidsAt,
  };
  return (scene.dim === 2 ? painter2d : painter3d)(stage, size);
}
