import { mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { SiltError } from '../errors.ts';
import { ShotLayout } from '../generated/render.ts';
import { packStructs } from '../gpu/struct.ts';
import { looksOf } from '../io/picture/painter.ts';
import { centerOf, mapAxes, type Bounds } from '../math/vectors.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { isReversed, radiusOf, type Camera } from './camera.ts';
import type { Setting } from './setting.ts';

/** In the order of the constants in `shaders/render/sprites.wgsl`. */
export const COLORINGS = ['material', 'speed', 'pressure'] as const;
/** In the order of the constants in `shaders/render/varyings.wgsl`. */
export const FINISHES = ['liquid', 'solid', 'grainy'] as const;
const TO_SUN = vec3.normalize([0, 0, 0], [-0.62, 0.74, 0.12]);

export interface Style {
  color: (typeof COLORINGS)[number];
  /** The speeds in m/s, or pressures in Pa, at the two ends of the colour ramp. By default, what the scene can reach. */
  range?: readonly [number, number];
  /** Draws fluids as a surface, not as particles. By default, when the colour is the material's. */
  surface: boolean;
  /** Fills the target with a background, a floor and the containers. Without it, draws over what the target holds. */
  backdrop: boolean;
  colliders: boolean;
}

export interface Shot extends Style, Setting, Camera {
  /** In pixels. */
  size: readonly number[];
  pieceCount: number;
  liquidOnly: boolean;
}

function inverseOf(matrix: ReadonlyMat4, name: string): mat4 {
  const inverse = matrix?.length === 16 && mat4.invert(mat4.create(), matrix);
  if (inverse && Array.from(inverse).every(Number.isFinite)) return inverse;
  throw new SiltError('invalid-argument', `The camera's ${name} must be a 4x4 matrix that has an inverse.`);
}

function sunView(bounds: Bounds): mat4 {
  const [center, radius] = [centerOf(bounds), radiusOf(bounds)];
  const view = mat4.lookAt(mat4.create(), center, vec3.subtract([0, 0, 0], center, TO_SUN), [0, 1, 0]);
  return mat4.multiply(view, mat4.orthoNO(mat4.create(), -radius, radius, -radius, radius, -radius, radius), view);
}

function rangeOf(scene: ResolvedScene, { color, range, topSpeed }: Shot): readonly number[] {
  if (range && !(range.length === 2 && range.every(Number.isFinite) && range[0] !== range[1])) {
    throw new SiltError('invalid-argument', `range must be two different finite numbers, not [${range}].`);
  }
  const density = Math.max(1, ...scene.materials.map(({ density }) => density));
  return range ?? [0, color === 'pressure' ? (density * topSpeed ** 2) / 2 : topSpeed];
}

/** For each material: linear red, green and blue, and the index of its finish. */
export function packLooks({ materials }: ResolvedScene): number[][] {
  return looksOf(materials).map(({ color, finish }) => [
    ...color.map((level) => (level / 255) ** 2.2),
    FINISHES.indexOf(finish),
  ]);
}

export function packShot(scene: ResolvedScene, shot: Shot): ArrayBuffer {
  const { bounds, view, projection, ground } = shot;
  if (!COLORINGS.includes(shot.color)) {
    throw new SiltError('invalid-argument', `color must be one of ${COLORINGS.join(', ')}, not "${shot.color}".`);
  }
  inverseOf(projection, 'projection');
  const sun = sunView(bounds);
  return packStructs(ShotLayout, [
    {
      view,
      view_inverse: inverseOf(view, 'view'),
      projection,
      sun_view: sun,
      sun_view_inverse: mat4.invert(mat4.create(), sun)!,
      sun: TO_SUN,
      spacing: scene.spacing,
      center: centerOf(bounds),
      radius: radiusOf(bounds),
      half_size: mapAxes((axis) => (bounds.max[axis] - bounds.min[axis]) / 2),
      clarity: shot.clarity,
      origin: scene.origin,
      cell_size: scene.cellSize,
      size: shot.size,
      range: rangeOf(scene, shot),
      ground,
      has_ground: Number(shot.backdrop && ground !== undefined),
      piece_count: shot.colliders ? shot.pieceCount : 0,
      coloring: COLORINGS.indexOf(shot.color),
      foam_speed: shot.topSpeed,
      draws_surface: Number(shot.surface),
      draws_backdrop: Number(shot.backdrop),
      liquid_only: Number(shot.liquidOnly),
      reversed: Number(isReversed(projection)),
      looks: packLooks(scene).flat(),
    },
  ]);
}
