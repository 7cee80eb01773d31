// Meshes as the writers take them.
import { mapNames } from '../../math/records.ts';
import type { Vec3 } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { carriedAttributes, type Attribute, type Carried } from './frame.ts';

/** Vectors have three numbers each, in 2D too. */
export interface Mesh {
  /** Safe in a file's name, in OBJ and in USD. */
  name: string;
  /** The safe name of its material. A collider has none. */
  material?: string;
  /** Of a face: 3, or 2 for the segments of a 2D scene. */
  corners: 2 | 3;
  indices: Uint32Array;
  positions: Float32Array;
  /** What they count from, if not from zero. */
  origin?: Vec3;
  normals?: Float32Array;
  velocities?: Float32Array;
  /** Two numbers to a vertex. */
  uvs?: Float32Array;
  materials?: Uint32Array;
  carried?: Carried;
}

const VERTEX_DATA = {
  positions: ['position', 'x', 'y', 'z'],
  normals: ['normal', 'nx', 'ny', 'nz'],
  uvs: ['uv', 's', 't'],
  velocities: ['velocity', 'vx', 'vy', 'vz'],
  materials: ['material', 'material'],
};
const VERTEX_FIELDS = Object.keys(VERTEX_DATA) as (keyof typeof VERTEX_DATA)[];
const LONGEST_NAME = 64;

export function worldPositions({ positions, origin }: Mesh): Float32Array | Float64Array {
  return origin ? new Float64Array(positions).map((metres, at) => metres + origin[at % 3]) : positions;
}

export function meshAttributes(mesh: Mesh): Attribute[] {
  const fields = VERTEX_FIELDS.flatMap((field) => {
    const values = field === 'positions' ? worldPositions(mesh) : mesh[field];
    const [name, ...parts] = VERTEX_DATA[field];
    return values ? [{ name, values, components: parts.length, parts }] : [];
  });
  return [...fields, ...carriedAttributes(mesh.carried)];
}

function concatenated<Values extends Float32Array | Float64Array | Uint32Array>(parts: Values[]): Values {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const whole = new (parts[0].constructor as new (length: number) => Values)(length);
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** One mesh of several, which all have the same kinds of data. */
export function joinMeshes(meshes: Mesh[]): Mesh {
  const [first] = meshes;
  if (meshes.length === 1) return first;
  let vertices = 0;
  const indices = meshes.map(({ indices, positions }) => {
    const moved = indices.map((vertex) => vertex + vertices);
    vertices += positions.length / 3;
    return moved;
  });
  const data = mapNames(VERTEX_FIELDS, (field) => first[field] && concatenated(meshes.map((mesh) => mesh[field]!)));
  const carried = mapNames(Object.keys(first.carried ?? {}), (name) => ({
    ...first.carried![name],
    values: concatenated(meshes.map((mesh) => mesh.carried![name].values)),
  }));
  return { ...first, ...data, carried, indices: concatenated(indices) } as Mesh;
}

/**
 * Users' names as identifiers that differ in more than letter case. One with no Latin letter or digit becomes
 * `kind` and its index.
 */
export function safeNames(names: readonly (string | undefined)[], kind: string): string[] {
  const taken = new Set<string>();
  return names.map((given = '', at) => {
    const plain = /[a-z\d]/i.test(given) ? given.slice(0, LONGEST_NAME) : `${kind}${at}`;
    let name = plain.replace(/\W|^(?=\d)/g, '_');
    while (taken.has(name.toLowerCase())) name += `_${at}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

export function materialNames({ materials }: ResolvedScene): string[] {
  const names = materials.map(({ name }) => name);
  return safeNames(names, 'material');
}

export function colliderNames({ colliders }: ResolvedScene): string[] {
  const names = colliders.map(({ name }) => name);
  return safeNames(names, 'collider');
}
