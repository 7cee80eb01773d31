// An inlet is a plug of material that a pin moves at its velocity. An
// emitter adds layers at the plug's back, and a still pin behind that keeps other material out.
import { vec3 } from 'gl-matrix';
import { upAxis } from '../math/up.ts';
import { centerOf, lift, mapAxes, scaled, type Dim, type Vec3 } from '../math/vectors.ts';
import type { ShapeInput } from '../shapes/index.ts';
import { localDirection, Shape, toWorld } from '../shapes/shape.ts';
import { isMoving, type Collider } from './collider.ts';
import { regionShape } from './regions.ts';
import type { Scene } from './schema.ts';
import type { InletInput } from './study-schema.ts';
import { sceneError } from './validate.ts';

/** In cells: the least length of a plug, how far behind it a particle's nodes reach, and the length of the still pin. */
const [LEAST_PLUG, STENCIL_REACH, BACKING] = [3, 1, 2];
/** Along each side of an opening, to find how much of it colliders leave open. */
const SAMPLES = 64;

/** The shapes of an inlet's emitter and of its two pins. */
export interface Plug {
  layer: Shape;
  moving: Shape;
  backing: Shape;
  velocity: Vec3;
  discharge: number;
}

function directionOf({ velocity, discharge, direction }: InletInput, path: string): Vec3 {
  if ((velocity === undefined) === (discharge === undefined))
    throw sceneError(path, 'needs "velocity" or "discharge", and not both');
  if (velocity && direction) throw sceneError(`${path}.direction`, 'cannot go with "velocity"; remove it');
  const given = velocity ?? direction;
  if (!given) throw sceneError(`${path}.direction`, 'is missing; a "discharge" needs it');
  if (!given.some(Boolean)) throw sceneError(`${path}.${velocity ? 'velocity' : 'direction'}`, 'is all zeros');
  return vec3.normalize(lift(), lift(given)) as Vec3;
}

/** Of a layer that lies across its own `axis`: the area that no fixed collider takes up. */
function openArea(layer: Shape, axis: number, dim: Dim, colliders: readonly Collider[]): number {
  const { halfExtents } = layer.geometry;
  const across = [0, 1, 2].filter((each) => each !== axis && each < dim);
  const fixed = colliders.filter((collider) => !isMoving(collider));
  const point = lift();
  const count = SAMPLES ** across.length;
  let open = 0;
  for (let at = 0; at < count; at++) {
    const local = lift();
    across.forEach((each, place) => {
      local[each] = halfExtents[each] * ((2 * (Math.floor(at / SAMPLES ** place) % SAMPLES) + 1) / SAMPLES - 1);
    });
    toWorld(point, layer.pose, local);
    if (layer.localContains(local) && fixed.every(({ shape, container }) => shape.contains(...point) === container))
      open++;
  }
  return across.reduce((area, each) => area * 2 * halfExtents[each], open / count);
}

export function plugOf(
  input: InletInput,
  scene: Scene,
  spacing: number,
  colliders: readonly Collider[],
  path: string,
): Plug {
  const { dim, cellSize, up = 'y' } = scene;
  const { shape: given, depth } = input;
  if ((given.type !== 'box' && given.type !== 'cylinder') || given.thickness !== undefined) {
    throw sceneError(`${path}.shape`, 'must be a box or a cylinder, with no "thickness"');
  }
  const build = (shape: ShapeInput): Shape => regionShape(shape, scene, path);
  const whole = build(given);
  const direction = directionOf(input, path);
  const upright = upAxis(up);
  const { center, halfExtents } = whole.geometry;
  const own = localDirection(whole.pose, direction);
  const axis = own.findIndex((part) => Math.abs(part) > Math.cos(Math.PI / 180));
  if (axis < 0 || (given.type === 'cylinder' && axis !== upright)) {
    const fault = given.type === 'box' ? 'must have a face across the flow' : 'must have its axis along the flow';
    throw sceneError(`${path}.shape`, `${fault}; turn it with its "pose"`);
  }
  if (depth !== undefined && (given.type !== 'box' || axis === upright || depth > 2.000001 * halfExtents[upright])) {
    throw sceneError(`${path}.depth`, 'is for a box that is at least that high, with a flow through its side');
  }
  /** From and to these distances along the flow, counted from the back. */
  const part = (from: number, to: number): Shape => {
    const ends = [from, to].map((metres) => center[axis] + Math.sign(own[axis]) * (metres - halfExtents[axis]));
    const [min, max] = [-1, 1].map((side) => mapAxes((each) => center[each] + side * halfExtents[each]));
    [min[axis], max[axis]] = ends.sort((a, b) => a - b);
    if (depth !== undefined) max[upright] = min[upright] + depth;
    const middle = centerOf({ min, max });
    const { geometry } = build(
      given.type === 'box' ? { ...given, min, max } : { ...given, center: middle, height: to - from },
    );
    const position = toWorld(lift(), whole.pose, vec3.subtract(middle, middle, center) as Vec3);
    return new Shape(given.type, geometry, { ...whole.pose, position });
  };
  const layer = part(0, spacing);
  const behind = -STENCIL_REACH * cellSize;
  const area = openArea(layer, axis, dim, colliders);
  if (area === 0) throw sceneError(`${path}.shape`, 'has its back inside a collider; move it along the flow');
  const discharge = input.discharge ?? area * vec3.length(lift(input.velocity));
  return {
    layer,
    discharge,
    velocity: scaled(direction, discharge / area),
    moving: part(behind, Math.max(2 * halfExtents[axis], LEAST_PLUG * cellSize)),
    backing: part(behind - BACKING * cellSize, behind),
  };
}
