// Checks what `Skin.create` is given, and puts its mesh where the body is drawn.
import { vec3 } from 'gl-matrix';
import { checkArgument, checkOptions, suggest } from '../../arguments.ts';
import { SiltError } from '../../errors.ts';
import { lift, mapAxes, type Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { validate } from '../../scene/validate.ts';
import {
  countOf,
  flatten,
  groupsFault,
  numbersSchema,
  scaledPoints,
  strayIndexFault,
  type Numbers,
} from '../../shapes/numbers.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { toWorld } from '../../shapes/shape.ts';

/** A mesh, and the body that it is to follow. */
export interface SkinOptions {
  /** The name of one of the scene's `bodies`, or its index there. */
  body: string | number;
  /**
   * As many numbers each as the scene has dimensions: in world metres, where the scene draws the body, whenever the skin is
   * made. By default, those of a body whose shape is a mesh.
   */
  vertices?: Numbers;
  /** One for each vertex. By default they come from `indices`, or without those point away from the body. */
  normals?: Numbers;
  /** Triangles, anticlockwise from outside, or in 2D segments with the body on their left. Only `normals` needs them. */
  indices?: Numbers;
  /** The mesh is in the coordinates of the body's shape, whose `scale` and `pose` then apply to it too. */
  local?: boolean;
  /** Gives positions from `sim.origin`, which keeps them exact far from the world's own origin. `vertices` are as before. */
  relative?: boolean;
}

/** In the world, with three numbers to a vector. */
export interface RestMesh {
  /** An index into the scene's bodies. */
  body: number;
  positions: Float64Array;
  /** Of any length. One that is zero is not known. */
  normals: Float64Array;
}

function refuse(option: string, fault: string): never {
  throw new SiltError('invalid-argument', `options.${option}: ${fault}`);
}

function indexOfBody({ input, bodies, materials }: ResolvedScene, body: SkinOptions['body']): number {
  const names = bodies.map((_, at) => input.bodies![at].name);
  const isIndex = Number.isInteger(body) && body in bodies;
  checkArgument(typeof body === 'string' || isIndex, 'options.body', "a body's name, or an index into bodies", body);
  const index = typeof body === 'string' ? names.indexOf(body) : body;
  if (index < 0) refuse('body', `the scene has no body named "${body}"; ${suggest(body, names.filter(Boolean))}`);
  if (typeof body === 'string' && names.lastIndexOf(body) !== index) {
    refuse('body', `several bodies are named "${body}"; rename one, or give its index`);
  }
  const { name, deforms } = materials[bodies[index].material];
  if (!deforms) refuse('body', `is of the liquid "${name}", which keeps no shape; give it a Surface`);
  return index;
}

function checkList(option: string, list: Numbers | undefined, item: string, width: number): Numbers {
  try {
    validate(numbersSchema, list, ['options', option]);
  } catch (cause) {
    throw new SiltError('invalid-argument', (cause as Error).message, { cause });
  }
  const fault = groupsFault(option, list, { item, width, least: 1, most: Infinity });
  return fault ? refuse(...fault) : list!;
}

/** Each vertex's share of the faces around it, by their areas. */
export function normalsOf(positions: ArrayLike<number>, indices: ArrayLike<number>, corners: number): Float64Array {
  const normals = new Float64Array(positions.length);
  const [a, b, c] = [lift(), lift(), lift()];
  for (let face = 0; face < indices.length; face += corners) {
    pointAt(a, positions, 3 * indices[face]);
    vec3.subtract(b, pointAt(b, positions, 3 * indices[face + 1]), a);
    if (corners === 2) vec3.set(c, 0, 0, 1);
    else vec3.subtract(c, pointAt(c, positions, 3 * indices[face + 2]), a);
    vec3.cross(a, b, c);
    for (let at = 0; at < 3 * corners; at++) normals[3 * indices[face + Math.floor(at / 3)] + (at % 3)] += a[at % 3];
  }
  return normals;
}

function givenNormals({ normals, indices }: SkinOptions, positions: Float64Array, dim: 2 | 3): Float64Array {
  const count = positions.length / 3;
  const corners = indices && flatten(checkList('indices', indices, dim === 3 ? 'triangle' : 'segment', dim));
  const fault = corners && strayIndexFault(corners, count);
  if (fault) refuse(...fault);
  if (normals === undefined) return normalsOf(positions, corners ?? [], dim);
  const given = countOf(checkList('normals', normals, 'normal', dim)) / dim;
  if (given !== count) refuse('normals', `gives ${given}, but there are ${count} vertices`);
  return scaledPoints(normals, dim);
}

/** What a body's shape multiplies its own coordinates by. */
function scaleOf({ input }: ResolvedScene, body: number): Vec3 {
  const { shape } = input.bodies![body];
  const scale = ('scale' in shape ? shape.scale : undefined) ?? 1;
  return mapAxes((axis) => (typeof scale === 'number' ? scale : (scale[axis] ?? 1)));
}

function place(scene: ResolvedScene, { body, positions, normals }: RestMesh): void {
  const { pose, geometry } = scene.bodies[body].shape;
  const scale = scaleOf(scene, body);
  const vector = lift();
  for (let at = 0; at < positions.length; at += 3) {
    vec3.subtract(vector, vec3.multiply(vector, pointAt(vector, positions, at), scale), geometry.center);
    positions.set(toWorld(vector, pose, vector), at);
    vec3.divide(vector, pointAt(vector, normals, at), scale);
    normals.set(vec3.transformQuat(vector, vector, pose.rotation), at);
  }
}

/** The mesh of a body that has one. */
function ownMesh({ input }: ResolvedScene, body: number): Partial<SkinOptions> {
  const { shape } = input.bodies![body];
  if (shape.type !== 'mesh') return {};
  const { vertices, indices = new Uint32Array(countOf(vertices!) / 3).map((_, at) => at) } = shape;
  return { vertices, indices, local: true };
}

export function restMeshFor(scene: ResolvedScene, given: SkinOptions): RestMesh {
  checkOptions('options', given, {
    body: 'any',
    vertices: 'any',
    normals: 'any',
    indices: 'any',
    local: 'boolean',
    relative: 'boolean',
  });
  const body = indexOfBody(scene, given.body);
  const options = given.vertices === undefined ? { ...given, ...ownMesh(scene, body) } : given;
  const positions = scaledPoints(checkList('vertices', options.vertices, 'vertex', scene.dim), scene.dim);
  const mesh = { body, positions, normals: givenNormals(options, positions, scene.dim) };
  if (options.local) place(scene, mesh);
  return mesh;
}
