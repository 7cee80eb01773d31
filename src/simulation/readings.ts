// What users read, made from what a backend holds.
import { glMatrix, vec3 } from 'gl-matrix';
import { checkArgument, checkOptions, suggest } from '../arguments.ts';
import { SiltError } from '../errors.ts';
import { cross, rotated } from '../math/turns.ts';
import { lift, mapAxes, type Dim, type Quat, type Vec3 } from '../math/vectors.ts';
import { FIELD_NAMES } from '../mpm/attributes.ts';
import type { GridColliderState } from '../mpm/colliders/collider.ts';
import type { ProbeSums } from '../mpm/regions/probe.ts';
import { DENSITY_UNITS, type Counters } from '../mpm/world.ts';
import type { Collider } from '../scene/collider.ts';
import { fromGrid } from '../scene/lattice.ts';
import { openingNames } from '../scene/study-schema.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { ColliderState, ParticleField, ProbeReading, ReadOptions, Stats, Touch } from './simulator.ts';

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
