// What changes from frame to frame in a run's stage, as one value clip for each frame.
import { glMatrix, quat } from 'gl-matrix';
import { linearLevel } from '../../../appearance/colors.ts';
import { lift, mapAxes, type Vec3 } from '../../../math/vectors.ts';
import { boundsOf } from '../../../shapes/sampled/faces.ts';
import type { ColliderState } from '../../../simulation/simulator.ts';
import { attributesOf, inThreeDimensions, type Carried, type Frame, type Values } from '../frame.ts';
import type { Mesh } from '../mesh.ts';
import { encodeCrate, type Sample, type SampledPrim } from './crate.ts';

export const ROOT = 'Silt';

export interface Clip {
  /** Its time code. */
  number: number;
  /** In metres: of a point, and of a line in 2D. */
  width: number;
  /** The particles, with their velocities and materials, and the materials to write, each with its prim's name. */
  points?: { frame: Frame; names: [material: number, name: string][] };
  /** Where the stage's root lies, if not at zero. USD's points are float32. */
  origin?: Vec3;
  surfaces: Mesh[];
  skins: Mesh[];
  /** With a pose if it moves, and with `visible` if it comes or goes. */
  colliders: { name: string; pose?: Pick<ColliderState, 'position' | 'rotation'>; visible?: boolean }[];
}

const AS_VECTORS: Record<string, Pick<Sample, 'name' | 'type'>> = {
  position: { name: 'points', type: 'point3f[]' },
  velocity: { name: 'velocities', type: 'vector3f[]' },
};

function primvar(name: string, components: number): Pick<Sample, 'name' | 'type'> {
  return { name: `primvars:${name}`, type: components === 3 ? 'float3[]' : 'float[]' };
}

/** The rows of `values`, with `width` numbers each. */
function picked(values: Values, width: number, rows: Uint32Array): Float32Array {
  const result = new Float32Array(width * rows.length);
  for (let at = 0; at < rows.length; at++) {
    for (let part = 0; part < width; part++) result[width * at + part] = values[width * rows[at] + part];
  }
  return result;
}

/** A primvar for each, of these `rows` or of all. Viewers show `displayColor`, which is linear. */
export function primvarsOf(carried: Carried = {}, rows?: Uint32Array): Sample[] {
  return Object.entries(carried).flatMap(([name, { values: all, components }]): Sample[] => {
    const values = rows ? picked(all, components, rows) : Float32Array.from(all);
    const own: Sample = { ...primvar(name, components), values };
    if (name !== 'color') return [own];
    return [own, { name: 'primvars:displayColor', type: 'color3f[]', values: values.map(linearLevel) }];
  });
}

function extentOf(positions: Float32Array, width: number): Sample {
  const { min, max } = boundsOf(positions.length > 0 ? positions : lift());
  const values = Float32Array.of(...min.map((low) => low - width / 2), ...max.map((high) => high + width / 2));
  return { name: 'extent', type: 'float3[]', values };
}

function pointsOf({ frame, names }: NonNullable<Clip['points']>, width: number, origin?: Vec3): SampledPrim[] {
  const { count, ids, materials } = frame.particles;
  const positions = origin
    ? frame.particles.positions.map((metres, at) => metres - origin[at % frame.dim])
    : frame.particles.positions;
  const fields = attributesOf(
    inThreeDimensions({ dim: frame.dim, particles: { ...frame.particles, positions } }),
  ).filter(({ name }) => name !== 'id' && name !== 'material');
  const all = new Uint32Array(count).map((_, row) => row);
  return names.map(([material, name]) => {
    const rows = all.filter((row) => materials![row] === material);
    const samples = fields.map(({ name, values, components }): Sample => ({
      ...(AS_VECTORS[name] ?? primvar(name, components)),
      values: picked(values, components, rows),
    }));
    const wide = new Uint32Array(2 * rows.length);
    rows.forEach((row, at) => (wide[2 * at] = ids[row]));
    samples.push({ name: 'ids', type: 'int64[]', values: wide }, extentOf(samples[0].values as Float32Array, width));
    // Houdini and Blender read a width for each point.
    samples.push({ name: 'widths', type: 'float[]', values: new Float32Array(rows.length).fill(width) });
    return { name, samples: [...samples, ...primvarsOf(frame.carried, rows)] };
  });
}

export function topologyOf({ corners, indices }: Mesh): Sample[] {
  const values = new Int32Array(indices.length / corners).fill(corners);
  if (corners === 2) return [{ name: 'curveVertexCounts', type: 'int[]', values }];
  return [
    { name: 'faceVertexCounts', type: 'int[]', values },
    { name: 'faceVertexIndices', type: 'int[]', values: indices },
  ];
}

/** Curves share no vertices, and with normals they would be drawn as ribbons, edge on. */
export function verticesOf(
  { corners, indices, positions, normals, velocities, carried }: Mesh,
  width: number,
): Sample[] {
  const data = [
    ['points', 'point3f[]', positions],
    ['velocities', 'vector3f[]', velocities],
    ['normals', 'normal3f[]', corners === 3 ? normals : undefined],
  ] as const;
  const samples = data.flatMap(([name, type, values]) =>
    values ? [{ name, type, values: corners === 3 ? values : picked(values, 3, indices) }] : [],
  );
  const primvars = primvarsOf(carried, corners === 3 ? undefined : indices);
  return [...samples, extentOf(positions, corners === 3 ? 0 : width), ...primvars];
}

export function poseOf(
  { position, rotation }: Pick<ColliderState, 'position' | 'rotation'>,
  origin = lift(),
): Sample[] {
  const turn =
    typeof rotation === 'number' ? quat.setAxisAngle([0, 0, 0, 1], [0, 0, 1], glMatrix.toRadian(rotation)) : rotation;
  return [
    {
      name: 'xformOp:translate',
      type: 'double3',
      values: Float64Array.from(mapAxes((axis) => lift(position)[axis] - origin[axis])),
    },
    { name: 'xformOp:orient', type: 'quatf', values: Float32Array.from(turn) },
  ];
}

/** The prims that have samples, by the name of their group. */
function groupsOf({ width, points, surfaces, skins, colliders, origin }: Clip): Record<string, SampledPrim[]> {
  return {
    Particles: points ? pointsOf(points, width, origin) : [],
    Surfaces: surfaces.map((mesh) => ({ name: mesh.name, samples: [...topologyOf(mesh), ...verticesOf(mesh, width)] })),
    Skins: skins.map((mesh) => ({ name: mesh.name, samples: verticesOf(mesh, width) })),
    Colliders: colliders.map(({ name, pose, visible }) => ({ name, visible, samples: pose && poseOf(pose, origin) })),
  };
}

export function encodeClip(clip: Clip): Iterable<Uint8Array> {
  const children = Object.entries(groupsOf(clip)).map(([name, children]) => ({ name, children }));
  return encodeCrate([{ name: ROOT, children }], clip.number);
}
