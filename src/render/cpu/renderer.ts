import { appearanceOf } from '../../appearance/appearance.ts';
import { paletteOf, tintParticles } from '../../appearance/colors.ts';
import type { Picture } from '../../appearance/picture.ts';
import type { Bounds } from '../../math/vectors.ts';
import { isMoving } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { Shape } from '../../shapes/shape.ts';
import type { ColliderState, Particles } from '../../simulation/simulator.ts';
import { prepare2d } from './draw-2d.ts';
import { prepare3d } from './draw-3d.ts';
import { Projection, type Splats } from './projection.ts';

/** `poses` are where the scene's colliders are, in order. */
export type CpuRenderer = (particles: Particles, poses: Pick<ColliderState, 'position' | 'rotation'>[]) => Picture;

/** Draws the frames of a scene with no GPU, `size` pixels along the longer side. */
export function createCpuRenderer(scene: ResolvedScene, size: number, view?: Bounds): CpuRenderer {
  const { dim, colliders } = scene;
  const { bounds, topSpeed } = appearanceOf(scene, view);
  const palette = paletteOf(scene.materials);
  const camera = new Projection(bounds, dim, size);
  let draw: ((splats: Splats) => Picture) | undefined;

  return (particles, poses) => {
    // Colliders are slow to draw, so those of a scene in which none moves are drawn once.
    if (!draw || colliders.some(isMoving)) {
      const placed = colliders.map(({ shape, container }, at) => ({
        shape: new Shape(shape.type, shape.geometry, resolvePose(poses[at])),
        container,
      }));
      draw = (dim === 2 ? prepare2d : prepare3d)(camera, placed);
    }
    return draw({
      spacing: scene.spacing * camera.scale,
      points: camera.project(particles.positions),
      tints: tintParticles(particles, dim, palette, topSpeed),
      finishes: Array.from(particles.materials, (material) => palette[material].finish),
    });
  };
}
