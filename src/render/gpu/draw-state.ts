import { mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import type { Appearance } from '../../appearance/appearance.ts';
import { exactMatrix, type Camera } from '../../appearance/camera.ts';
import { COLORINGS, linearPalette } from '../../appearance/colors.ts';
import type { WithTypedArrays } from '../../arguments.ts';
import { radiusOf } from '../../appearance/framing.ts';
import { SiltError } from '../../errors.ts';
import { DrawStateLayout } from '../../generated/render.ts';
import { packStructs } from '../../gpu/struct.ts';
import { fromYUp, upAxis, upVector, type Up } from '../../math/up.ts';
import { centerOf, mapAxes, type Bounds, type Vec3 } from '../../math/vectors.ts';
import { MAX_MATERIALS } from '../../scene/resolve.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** The palette follows the `DrawState` in one buffer, at an offset that any device can bind. */
export const PALETTE_OFFSET = 256 * Math.ceil(DrawStateLayout.size / 256);
export const UNIFORM_BYTES = PALETTE_OFFSET + 16 * MAX_MATERIALS;
const TO_SUN = vec3.normalize([0, 0, 0], [-0.62, 0.74, 0.12]);

/** How a picture looks. */
export interface Style {
  color: (typeof COLORINGS)[number];
  /** The speeds in m/s, or pressures in Pa, at the two ends of the colour ramp. By default, what the scene can reach. */
  range?: WithTypedArrays<readonly [number, number]>;
  /** Draws fluids as a surface, not as particles. By default, when the colour is the material's. */
  surface: boolean;
  /** Fills the target with a background, a floor and the containers. Without it, draws over what the target holds. */
  backdrop: boolean;
  colliders: boolean;
}

/** All that one picture is drawn from, besides the simulation. */
export interface DrawState extends Style, Appearance, Camera {
  /** In pixels. */
  size: readonly number[];
  pieceCount: number;
  liquidOnly: boolean;
  /** The particles in the table of values, if they are coloured by one. */
  fieldCount?: number;
  /** The point of the world that the particles' positions count from. The shaders count all places from it. */
  from: Vec3;
  /** The grid's origin, which the colliders' buffers count from. */
  origin: Vec3;
}

/** Whether a projection's depth falls with distance. */
export const isReversed = (projection: ReadonlyMat4): boolean =>
  projection[11] * projection[14] < projection[10] * projection[15];

function inverseOf(matrix: ReadonlyMat4, name: string): mat4 {
  const inverse = matrix?.length === 16 && mat4.invert(exactMatrix(), matrix);
  if (inverse && Array.from(inverse).every(Number.isFinite)) return inverse;
  throw new SiltError('invalid-argument', `The camera's ${name} must be a 4x4 matrix that has an inverse.`);
}

function sunView(bounds: Bounds, up: Up): mat4 {
  const center = centerOf(bounds);
  const radius = radiusOf(bounds);
  const view = mat4.lookAt(mat4.create(), center, vec3.subtract([0, 0, 0], center, fromYUp(up, TO_SUN)), upVector(up));
  return mat4.multiply(view, mat4.orthoNO(mat4.create(), -radius, radius, -radius, radius, -radius, radius), view);
}

function rangeOf(scene: ResolvedScene, { color, range, topSpeed }: DrawState): readonly number[] {
  if (range && !(range.length === 2 && Array.from(range).every(Number.isFinite) && range[0] !== range[1])) {
    throw new SiltError('invalid-argument', `range must be two different finite numbers, not [${range}].`);
  }
  const density = Math.max(1, ...scene.materials.map(({ density }) => density));
  return range ? Array.from(range) : [0, color === 'pressure' ? (density * topSpeed ** 2) / 2 : topSpeed];
}

export function packDrawState(scene: ResolvedScene, state: DrawState): ArrayBuffer {
  const { from, projection, ground } = state;
  const counted = (point: Vec3): Vec3 => mapAxes((axis) => point[axis] - from[axis]);
  const bounds = { min: counted(state.bounds.min), max: counted(state.bounds.max) };
  if (!COLORINGS.includes(state.color)) {
    throw new SiltError('invalid-argument', `color must be one of ${COLORINGS.join(', ')}, not "${state.color}".`);
  }
  inverseOf(projection, 'projection');
  inverseOf(state.view, 'view');
  // The large parts cancel here, before the result is rounded.
  const view = mat4.translate(mat4.create(), state.view, from);
  const sun = sunView(bounds, scene.up);
  const fields = {
    view,
    viewInverse: inverseOf(view, 'view'),
    projection,
    sunView: sun,
    sunViewInverse: mat4.invert(mat4.create(), sun)!,
    sun: fromYUp(scene.up, TO_SUN),
    spacing: scene.spacing,
    center: centerOf(bounds),
    radius: radiusOf(bounds),
    halfSize: mapAxes((axis) => (bounds.max[axis] - bounds.min[axis]) / 2),
    clarity: state.clarity,
    origin: counted(state.origin),
    cellSize: scene.cellSize,
    size: state.size,
    range: rangeOf(scene, state),
    ground: (ground ?? 0) - from[upAxis(scene.up)],
    hasGround: Number(state.backdrop && ground !== undefined),
    pieceCount: state.colliders ? state.pieceCount : 0,
    coloring: state.fieldCount === undefined ? COLORINGS.indexOf(state.color) : COLORINGS.length,
    fieldCount: state.fieldCount,
    foamSpeed: state.topSpeed,
    drawsSurface: Number(state.surface),
    drawsBackdrop: Number(state.backdrop),
    liquidOnly: Number(state.liquidOnly),
    reversed: Number(isReversed(projection)),
  };
  const bytes = packStructs({ ...DrawStateLayout, size: UNIFORM_BYTES }, [fields]);
  new Float32Array(bytes, PALETTE_OFFSET).set(linearPalette(scene.materials).flat());
  return bytes;
}
