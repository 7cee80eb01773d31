// The one table of what a particle has. Both backends' storage, upload, `read`, the view, checkpoints and the file
// writers follow from it.
import { keepsDeformation, MAX_HISTORY } from '../materials/model.ts';
import { createMat3, type Vec3 } from '../math/vectors.ts';
import { MAX_ATTRIBUTE_NUMBERS } from '../scene/attributes.ts';
import { CELL_STEPS, GRID_CELLS } from '../scene/lattice.ts';
import { makesParticles, usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { spinGradient, velocityAt, type SampledBody } from '../scene/sample.ts';
import { isPeriodic, wrapCoordinate } from './grid/periodic.ts';

/** Positions are grid coordinates in steps of 2^-20 of a cell: whole numbers on the GPU. The twin's floats are f64. */
type Scalar = 'u32' | 'position' | 'f32';

interface Attribute {
  type: Scalar;
  /** Its numbers in 3D, as a new particle has them. */
  initial: readonly number[];
  /** Which of those a scene stores: fewer in 2D, and none if the scene has no need of them. */
  stored(scene: ResolvedScene): readonly number[];
  /** Whether substeps carry it along, so that the binned particles need a copy. */
  binned?: true;
  /** If `read` gives it: what files call it, and each of its numbers. */
  names?: readonly [whole: string, ...components: string[]];
  /** Of what `read` gives, if it has one. */
  unit?: string;
  /** If the view has it: its words there. */
  view?: number;
}

const [ZERO, IDENTITY] = [Array<number>(9).fill(0), [...createMat3()]];
const first = (count: number): number[] => [...ZERO.keys()].slice(0, count);
const scalar = { initial: [0], stored: () => [0] };
const vector = { initial: [0, 0, 0], stored: ({ dim }: ResolvedScene) => first(dim) };
const derived = { type: 'f32', ...scalar } as const;
const middle = CELL_STEPS * (GRID_CELLS / 2);

const STATE = {
  ids: { type: 'u32', ...scalar, binned: true, names: ['id'], view: 1 },
  positions: {
    type: 'position',
    ...vector,
    initial: [middle, middle, middle],
    binned: true,
    names: ['position', 'x', 'y', 'z'],
    unit: 'm',
    view: 4,
  },
  velocities: { type: 'f32', ...vector, names: ['velocity', 'vx', 'vy', 'vz'], unit: 'm/s', view: 4 },
  materials: { type: 'u32', ...scalar, names: ['material'], view: 1 },
  /** The APIC matrix C. */
  affine: { type: 'f32', initial: ZERO, stored: ({ dim }) => (dim === 3 ? first(9) : [0, 1, 3, 4]) },
  /** In cells. Only where particles can be made or can wrap: the host knows where a scene's first particles started. */
  displacements: {
    type: 'f32',
    ...vector,
    binned: true,
    names: ['displacement', 'ux', 'uy', 'uz'],
    unit: 'm',
    stored: (scene) => (scene.traces && (makesParticles(scene.input) || isPeriodic(scene)) ? first(scene.dim) : []),
  },
  frictionSprings: {
    type: 'f32',
    ...vector,
    binned: true,
    stored: ({ dim, solver }) => (solver === 'explicit' ? first(dim) : []),
  },
  /** What the material remembers. */
  history: {
    type: 'f32',
    initial: ZERO.slice(0, MAX_HISTORY),
    binned: true,
    stored: (scene) => first(Math.max(0, ...usedMaterials(scene).map(({ history }) => history))),
  },
  /** The elastic deformation gradient F. 2D is plane strain, which still stretches along z. A viscoplastic fluid has I + its shear stress there. */
  deformations: {
    type: 'f32',
    initial: IDENTITY,
    binned: true,
    stored: (scene) =>
      usedMaterials(scene).some(keepsDeformation) ? (scene.dim === 3 ? first(9) : [0, 1, 3, 4, 8]) : [],
  },
  plasticStrains: {
    type: 'f32',
    initial: [0],
    binned: true,
    names: ['plasticStrain'],
    stored: (scene) => (scene.traces && usedMaterials(scene).some(({ yields }) => yields) ? [0] : []),
  },
  /** How long it has been at rest. */
  rest: { type: 'u32', initial: [0], binned: true, stored: ({ sleep }) => (sleep ? [0] : []) },
  /** Of a sleeper's contacts when it fell asleep. Zero while it is awake. */
  sleepStiffness: { type: 'f32', initial: [0], binned: true, stored: ({ sleep }) => (sleep ? [0] : []) },
  /** Which fragment it belongs to, and its friction. */
  fragments: { type: 'u32', initial: [0], binned: true, stored: ({ keepsFragments }) => (keepsFragments ? [0] : []) },
  /** The scene's own, end to end. */
  attributes: {
    type: 'f32',
    initial: ZERO.slice(0, MAX_ATTRIBUTE_NUMBERS),
    stored: ({ attributes }) => first(attributes.flatMap(({ defaults }) => defaults).length),
  },
} as const satisfies Record<string, Attribute>;

/** Worked out from the stress when they are asked for. */
const DERIVED = {
  pressures: { ...derived, names: ['pressure'], unit: 'Pa', view: 1 },
  volumeRatios: { ...derived, names: ['volumeRatio'] },
  vonMises: { ...derived, names: ['vonMises'], unit: 'Pa' },
  damages: { ...derived, names: ['damage'] },
} as const satisfies Record<string, Attribute>;

/** Likewise, but by a pass of its own. The numbers are in the order in which VTK takes a symmetric tensor. */
const TENSORS = {
  stresses: {
    type: 'f32',
    initial: ZERO.slice(0, 6),
    stored: () => first(6),
    unit: 'Pa',
    names: ['stress', 'sxx', 'syy', 'szz', 'sxy', 'syz', 'sxz'],
  },
} as const satisfies Record<string, Attribute>;

export type StateName = keyof typeof STATE;
export type DerivedName = keyof typeof DERIVED;
export type AttributeName = StateName | DerivedName | keyof typeof TENSORS;

export const ATTRIBUTES: Record<AttributeName, Attribute> = { ...STATE, ...DERIVED, ...TENSORS };
export const STATE_NAMES = Object.keys(STATE) as StateName[];
export const DERIVED_NAMES = Object.keys(DERIVED) as DerivedName[];
export const ATTRIBUTE_NAMES = Object.keys(ATTRIBUTES) as AttributeName[];
/** The fields that `read` gives, with what files call each, in the order in which files hold them. */
export const FIELD_NAMES = Object.fromEntries(
  ATTRIBUTE_NAMES.flatMap((field) => (ATTRIBUTES[field].names ? [[field, ATTRIBUTES[field].names[0]]] : [])),
);

export function isDerived(name: AttributeName): name is Exclude<AttributeName, StateName> {
  return !(name in STATE);
}

/** What `read` always gives. */
export const DEFAULT_FIELDS = ['ids', 'positions', 'velocities', 'materials'] as const;

/** What files call each number of a field. A vector has `dim`. */
export function partsOf(field: AttributeName, dim: number): string[] {
  const [name, ...parts] = ATTRIBUTES[field].names!;
  return parts.length === 0 ? [name] : parts.slice(0, parts.length === 3 ? dim : undefined);
}

export type Column = Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/**
 * Particles in ascending id, with a column for each stored number. A float32 column holds the difference from the
 * initial value, which keeps small strains exact.
 */
export type Columns<Name extends AttributeName = StateName> = Record<Name, Column[]>;

/** What is left out has its initial value. */
export type NewParticles = Columns<'ids' | 'materials' | 'positions' | 'velocities'> & Partial<Columns>;

/** One axis of points in metres, as a column in steps of the grid. */
function inSteps(scene: ResolvedScene, points: Float64Array, axis: number): Column {
  const origin = scene.origin[axis];
  const { cellSize } = scene;
  const column = new Float64Array(points.length / 3);
  for (let row = 0; row < column.length; row++) {
    column[row] =
      wrapCoordinate(scene, (points[3 * row + axis] - origin) / cellSize + GRID_CELLS / 2, axis) * CELL_STEPS;
  }
  return column;
}

/** `count` particles of a sampled body from its `start`, moving as the body does. */
export function newParticles(
  scene: ResolvedScene,
  sample: SampledBody,
  id: number,
  start = 0,
  count = sample.count,
): NewParticles {
  const { dim } = scene;
  const ids = new Uint32Array(count);
  for (let row = 0; row < count; row++) ids[row] = id + row;
  const given = sample.positions.subarray(3 * start, 3 * (start + count));
  const positions = first(dim).map((axis) => inSteps(scene, given, axis));
  const velocities = first(dim).map((axis) => new Float64Array(count).fill(sample.body.velocity[axis]));
  const spin = spinGradient(sample.body);
  const spins = spin.some((rate) => rate !== 0);
  if (spins || sample.velocities) {
    const [point, velocity] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);
    for (let row = 0; row < count; row++) {
      for (let axis = 0; axis < 3; axis++) point[axis] = given[3 * row + axis];
      velocityAt(velocity, sample, start + row, point);
      for (let axis = 0; axis < dim; axis++) velocities[axis][row] = velocity[axis];
    }
  }
  const affine = spins && {
    affine: STATE.affine.stored(scene).map((entry) => new Float64Array(count).fill(spin[entry])),
  };
  const materials = [new Uint32Array(count).fill(sample.body.material)];
  const attributes = sample.body.attributes.map(
    (value, at) => sample.attributes?.[at]?.subarray(start, start + count) ?? new Float32Array(count).fill(value),
  );
  const fragments = sample.body.fragment ? [new Uint32Array(count).fill(sample.body.fragment)] : [];
  return { ids: [ids], materials, positions, velocities, fragments, attributes, ...affine };
}

/** Particles to a chunk, which bounds the host memory that a large scene needs. */
const CHUNK = 2 ** 18;

/** A scene's first particles, a chunk at a time. Their ids count up from 0. */
export function* firstParticles(scene: ResolvedScene, samples: readonly SampledBody[]): Iterable<NewParticles> {
  let id = 0;
  for (const sample of samples) {
    for (let start = 0; start < sample.count; start += CHUNK) {
      yield newParticles(scene, sample, id + start, start, Math.min(CHUNK, sample.count - start));
    }
    id += sample.count;
  }
}

/** In the first number of a friction spring: the particle is inside a collider, and is on its way out with no force. */
export const BURIED = 2 ** 100;
