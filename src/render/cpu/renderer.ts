import { appearanceOf } from '../../appearance/appearance.ts';
import { paletteOf } from '../../appearance/colors.ts';
import type { Picture } from '../../appearance/picture.ts';
import type { Bounds } from '../../math/vectors.ts';
import type { Collider } from '../../scene/collider.ts';
import { addedAt } from '../../scene/events.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { phaseAfter, startPlayback } from '../../shapes/deforming/playback.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { Shape, type Geometry } from '../../shapes/shape.ts';
import type { ColliderState } from '../../simulation/simulator.ts';
import { backdropOf, draw2d, type Backdrop } from './draw-2d.ts';
import { prepare3d } from './draw-3d.ts';
import { Projection, type Splats } from './projection.ts';
import { tintParticles, type DrawnParticles } from './tints.ts';

type Drawn = Picture | Promise<Picture>;

/** `poses` are of the colliders that are there. */
export type CpuRenderer = (
  particles: DrawnParticles,
  poses: Pick<ColliderState, 'name' | 'position' | 'rotation'>[],
  options?: {
    /** Seconds, for colliders that deform. */
    time?: number;
    /** In place of the materials' colours. */
    tints?: Float32Array;
    /** May do the work of a 2D picture on another thread. */
    drawPlane?: (backdrop: Backdrop, splats: Splats) => Drawn;
  },
) => Drawn;

function geometryAt({ shape: { geometry }, animation }: Collider, age: number): Geometry {
  if (!animation) return geometry;
  const playback = {
    ...startPlayback(),
    now: phaseAfter([0, 0], age * animation.fps, animation.count, animation.loops),
  };
  const pieces = animation.pieces.map((piece) => ({ ...piece, playback, inverted: false }));
  return { center: geometry.center, halfExtents: geometry.halfExtents, pieces };
}

/** Draws the frames of a scene with no GPU, `size` pixels along the longer side. */
export function createCpuRenderer(scene: ResolvedScene, size: number, view?: Bounds): CpuRenderer {
  const { dim, colliders } = scene;
  const { bounds, topSpeed } = appearanceOf(scene, view);
  const palette = paletteOf(scene.materials);
  const camera = new Projection(bounds, dim, size, scene.up);
  const named = new Map(colliders.map((collider) => [collider.name, collider]));
  let drawn = '';
  let prepared: Backdrop | ((splats: Splats) => Picture) | undefined;

  return (particles, poses, { time = 0, tints, drawPlane = draw2d } = {}) => {
    // Colliders are slow to draw, so they are drawn again only once they have changed.
    const now = JSON.stringify(
      poses.map(({ name, position, rotation }) => [name, position, rotation, named.get(name)!.animation && time]),
    );
    if (!prepared || now !== drawn) {
      const placed = poses.map((pose) => {
        const collider = named.get(pose.name)!;
        const { shape, container, body } = collider;
        return {
          shape: new Shape(shape.type, geometryAt(collider, time - addedAt(scene, collider)), resolvePose(pose)),
          container,
          body,
        };
      });
      drawn = now;
      prepared = (dim === 2 ? backdropOf : prepare3d)(camera, placed);
    }
    const splats = {
      spacing: scene.spacing * camera.scale,
      points: camera.project(particles.positions),
      tints: tints ?? tintParticles(particles, dim, palette, topSpeed),
      finishes: Array.from(particles.materials, (material) => (tints ? 'solid' : palette[material].finish)),
    };
    return typeof prepared === 'function' ? prepared(splats) : drawPlane(prepared, splats);
  };
}
