// What users read, made from what a backend holds.
import { glMatrix, vec3 } from 'gl-matrix';
import { checkArgument, checkOptions, suggest } from '../arguments.ts';
import type { Backend } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import { mapNames } from '../math/records.ts';
import { cross, rotated } from '../math/turns.ts';
import { lift, mapAxes, type Dim, type Quat, type Vec3 } from '../math/vectors.ts';
import { ATTRIBUTES, DEFAULT_FIELDS, FIELD_NAMES, type AttributeName, type Column } from '../mpm/attributes.ts';
import type { GridColliderState } from '../mpm/colliders/collider.ts';
import type { ProbeSums } from '../mpm/regions/probe.ts';
import { DENSITY_UNITS, type Counters } from '../mpm/world.ts';
import type { Collider } from '../scene/collider.ts';
import { CELL_STEPS, fromGrid } from '../scene/lattice.ts';
import { openingNames } from '../scene/study-schema.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { displacementsFrom, type StartingPlaces } from './displacements.ts';
import type { ColliderState, ParticleField, Particles, ProbeReading, ReadOptions, Stats, Touch } from './simulator.ts';

/** Degrees in 2D, and a quaternion in 3D. */
export function rotationIn(dim: Dim, rotation: Quat): number | number[] {
  return dim === 2 ? (2 * Math.atan(rotation[2] / rotation[3])) / glMatrix.toRadian(1) : [...rotation];
}

function touchesOf({ materials, particleVolume }: ResolvedScene, { touches = [] }: GridColliderState): Touch[] {
  return touches
    .toSorted((a, b) => a.material - b.material)
    .map(({ material, count, speed }) => {
      const { name, density } = materials[material];
      return { material: name, mass: count * density * particleVolume, speed };
    });
}

export function colliderState(
  scene: ResolvedScene,
  { name, body, input }: Collider,
  state: GridColliderState,
): ColliderState {
  const { dim } = scene;
  const { position, fraction, rotation, spin } = state;
  const about = (vector: Vec3): number | number[] => (dim === 2 ? vector[2] : [...vector]);
  const velocity = lift(body ? state.ownVelocity : state.velocity);
  if (body) {
    const arm = rotated(vec3.subtract(lift(), body.centroid, body.pivot) as Vec3, rotation);
    vec3.add(velocity, velocity, cross(state.ownSpin, arm));
  }
  return {
    name,
    position: mapAxes((axis) => fromGrid(scene, position[axis] + fraction[axis], axis)).slice(0, dim),
    rotation: rotationIn(dim, rotation),
    velocity: velocity.slice(0, dim),
    angularVelocity: about(body ? state.ownSpin : spin),
    force: state.force.slice(0, dim),
    torque: about(state.torque),
    ...(input.reportTouches && { touches: touchesOf(scene, state) }),
  };
}

export function probeReading(scene: ResolvedScene, name: string, time: number, sums: ProbeSums): ProbeReading {
  const { count, density } = sums;
  const vector = (value: (axis: number) => number): number[] =>
    mapAxes((axis) => count && value(axis)).slice(0, scene.dim);
  return {
    name,
    time,
    count,
    mass: density * scene.particleVolume,
    centroid: vector((axis) => fromGrid(scene, sums.position[axis] / density, axis)),
    velocity: vector((axis) => sums.velocity[axis] / density),
    pressure: count && sums.pressure / density,
    min: vector((axis) => fromGrid(scene, sums.min[axis], axis)),
    max: vector((axis) => fromGrid(scene, sums.max[axis], axis)),
  };
}

function flowsOf({ input, particleVolume }: ResolvedScene, counts: number[]): Partial<Stats> {
  const volume = (some: number[]): number => particleVolume * some.reduce((sum, count) => sum + count, 0);
  const inlets = input.inlets?.length ?? 0;
  const passed = Object.fromEntries(openingNames(input).map((name, at) => [name, volume([counts[at]])]));
  return { inflow: volume(counts.slice(0, inlets)), outflow: volume(counts.slice(inlets)), passed };
}

export function rareStats(scene: ResolvedScene, counters: Counters): Partial<Stats> {
  const { converted = 0, densityChange = 0, refusedChanges, crushed } = counters;
  const massChange = (densityChange / DENSITY_UNITS) * scene.particleVolume;
  return {
    ...((scene.reactions.length > 0 || converted > 0) && { converted, massChange }),
    ...(refusedChanges && { refusedChanges }),
    ...(crushed && { crushed }),
    ...(counters.passed && flowsOf(scene, counters.passed)),
  };
}

export function checkFields<Field extends ParticleField>(options: ReadOptions<Field>): Field[] {
  checkOptions('options', options, { fields: 'any' });
  const { fields = [] } = options;
  const known = [...Object.keys(FIELD_NAMES), 'attributes'];
  checkArgument(Array.isArray(fields), 'options.fields', 'an array', fields);
  for (const field of fields.filter((field) => !known.includes(field))) {
    throw new SiltError('invalid-argument', `Particles have no field "${field}"; ${suggest(field, known)}`);
  }
  return [...fields];
}

function interleaved(scene: ResolvedScene, name: AttributeName, columns: Column[]): Column {
  if (columns.length === 1) return columns[0];
  const isPosition = ATTRIBUTES[name].type === 'position';
  const values = new (columns[0] instanceof Float32Array ? Float32Array : Float64Array)(
    columns.length * columns[0].length,
  );
  columns.forEach((column, axis) => {
    for (let index = 0, at = axis; index < column.length; index++, at += columns.length) {
      values[at] = isPosition ? fromGrid(scene, column[index] / CELL_STEPS, axis) : column[index];
    }
  });
  return values;
}

function refuseUntraced(scene: ResolvedScene, names: readonly AttributeName[]): void {
  const width = (name: AttributeName, traces: boolean): number => ATTRIBUTES[name].stored({ ...scene, traces }).length;
  for (const name of scene.traces ? [] : names.filter((each) => width(each, false) < width(each, true))) {
    const advice = 'Ask the adapter for higher limits, or raise cellSize.';
    throw new SiltError('limit-exceeded', `This device has no room for the ${name} of so many particles. ${advice}`);
  }
}

/** Fields that need the stress are worked out only if they are asked for. */
export async function readParticles<Field extends ParticleField>(
  scene: ResolvedScene,
  backend: Backend,
  fields: readonly Field[] = [],
  starts?: StartingPlaces,
): Promise<Particles<Field>> {
  const wanted: string[] = [...DEFAULT_FIELDS, ...fields];
  const all = (Object.keys(FIELD_NAMES) as AttributeName[]).filter((name) => wanted.includes(name));
  refuseUntraced(scene, all);
  const names = all.filter((name) => ATTRIBUTES[name].stored(scene).length > 0);
  const carried = fields.includes('attributes' as Field);
  const asked = carried ? [...names, 'attributes' as const] : names;
  const columns = await (backend.fields?.(asked) ?? backend.columns(asked));
  const values = mapNames(names, (name) => interleaved(scene, name, columns[name]));
  const onGpu = values.velocities instanceof Float32Array;
  if (all.includes('plasticStrains'))
    values.plasticStrains ??= new (onGpu ? Float32Array : Float64Array)(values.ids.length);
  if (names.includes('displacements'))
    values.displacements = values.displacements.map((cells) => cells * scene.cellSize);
  else if (all.includes('displacements'))
    values.displacements = displacementsFrom(starts!, values.ids, values.positions, onGpu);
  const attributes = carried && {
    attributes: Object.fromEntries(
      scene.attributes.map(({ name, first, defaults }) => [
        name,
        interleaved(scene, 'attributes', columns.attributes.slice(first, first + defaults.length)),
      ]),
    ),
  };
  return { count: values.ids.length, ...values, ...attributes } as unknown as Particles<Field>;
}
