// What particles' columns mean, so that they can go into a scene that has changed, or back to one whose origin has moved.
import { SiltError } from '../../errors.ts';
import { mapNames } from '../../math/records.ts';
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import { ATTRIBUTES, STATE_NAMES, type Column, type Columns } from '../../mpm/attributes.ts';
import { stiffnessAt } from '../../mpm/stiffness.ts';
import { CELL_STEPS, inReach } from '../../scene/lattice.ts';
import { isUsed, type ResolvedScene } from '../../scene/resolved.ts';

export interface Layout {
  dim: Dim;
  cellSize: number;
  particlesPerCell: number;
  origin: Vec3;
  solver: ResolvedScene['solver'];
  /** What default moduli were in proportion to. */
  stiffness: number;
  materials: [name: string, type: string][];
  attributes: [name: string, numbers: number][];
}

export function layoutOf(scene: ResolvedScene, level = 0): Layout {
  const { dim, cellSize, particlesPerCell, origin, solver } = scene;
  return {
    dim,
    cellSize,
    particlesPerCell,
    origin,
    solver,
    stiffness: stiffnessAt(scene, level),
    materials: scene.materials.map(({ name, type }) => [name, type]),
    attributes: scene.attributes.map(({ name, defaults }) => [name, defaults.length]),
  };
}

/** The default stiffness that they had, over the scene's full one. */
export function softnessOf({ stiffness }: Layout, scene: ResolvedScene): number {
  return Math.min(stiffness / stiffnessAt(scene), 1) || 1;
}

/** In cells: what to add to a position on the one grid to have it on the other. */
export function gridShift(from: Layout, { origin, cellSize }: ResolvedScene): Vec3 {
  return mapAxes((axis) => {
    const cells = (from.origin[axis] - origin[axis]) / cellSize;
    return Math.abs(cells - Math.round(cells)) < 1e-6 ? Math.round(cells) : cells;
  });
}

export interface CarriedOver {
  particles: Columns;
  /** Sentences: on particles that are left out, and on what the others have lost. */
  dropped: string[];
  lost: string[];
}

const particlesOf = (count: number): string => `${count.toLocaleString('en')} particle${count === 1 ? '' : 's'}`;

function attributeColumns({ attributes }: Columns, count: number, from: Layout, scene: ResolvedScene): Column[] {
  let next = 0;
  const saved = new Map(from.attributes.map(([name, numbers]) => [name, attributes.slice(next, (next += numbers))]));
  return scene.attributes.flatMap(({ name, defaults }) =>
    saved.get(name)?.length === defaults.length
      ? saved.get(name)!
      : defaults.map((value) => new Float32Array(count).fill(value)),
  );
}

/** Leaves these particles as new ones are. */
function unstress(scene: ResolvedScene, particles: Columns, chosen: (row: number) => boolean): void {
  for (const name of ['history', 'deformations', 'plasticStrains'] as const) {
    const { initial, stored } = ATTRIBUTES[name];
    particles[name].forEach((column, word) => {
      const value = column instanceof Float32Array ? 0 : initial[stored(scene)[word]];
      for (let row = 0; row < column.length; row++) if (chosen(row)) column[row] = value;
    });
  }
}

/** Matches materials and attributes by name. It may change the columns that it is given. */
export function carryOver(given: Columns, from: Layout, scene: ResolvedScene, noun: string): CarriedOver {
  for (const field of (['dim', 'cellSize', 'particlesPerCell'] as const).filter((each) => from[each] !== scene[each])) {
    const fault = `has a ${field} of ${from[field]}, and the scene one of ${scene[field]}`;
    throw new SiltError('invalid-file', `This ${noun} ${fault}, so its particles would be of another size.`);
  }
  const [old] = given.materials;
  const shift = gridShift(from, scene);
  const indices = from.materials.map(([name]) => scene.materials.findIndex((each) => each.name === name));
  const particles = mapNames(STATE_NAMES, (name) => given[name].slice(0, ATTRIBUTES[name].stored(scene).length));
  particles.materials = [old.map((material) => indices[material])];
  particles.positions = given.positions.map((steps, axis) =>
    new Float64Array(steps).map((each) => each + CELL_STEPS * shift[axis]),
  );
  particles.attributes = attributeColumns(given, old.length, from, scene);
  if (from.solver !== scene.solver) particles.history = particles.frictionSprings = [];

  const counts = indices.map(() => 0);
  const usable = indices.map((index) => isUsed(scene, index));
  const retyped = from.materials.map(([, type], at) => usable[at] && type !== scene.materials[indices[at]].type);
  if (retyped.includes(true)) unstress(scene, particles, (row) => retyped[old[row]]);
  const rows: number[] = [];
  let beyond = 0;
  old.forEach((material, row) => {
    counts[material]++;
    if (usable[material] && particles.positions.every((steps) => inReach(steps[row] / CELL_STEPS))) rows.push(row);
    else beyond += Number(usable[material]);
  });
  const dropped = beyond > 0 ? [`origin: is out of reach of ${particlesOf(beyond)}`] : [];
  const lost = [] as string[];
  from.materials.forEach(([name, type], at) => {
    const cause = indices[at] < 0 ? 'is not in the scene' : 'is in no body or emitter, and "maxParticles" is not set';
    if (counts[at] > 0 && !usable[at]) dropped.push(`materials.${name}: has ${particlesOf(counts[at])}, but ${cause}`);
    if (counts[at] > 0 && retyped[at]) lost.push(`materials.${name}: was ${type}, so its particles start unstressed`);
  });
  for (const [name, numbers] of from.attributes) {
    if (scene.attributes.some((each) => each.name === name && each.defaults.length === numbers)) continue;
    lost.push(`attributes.${name}: is not in the scene with that many numbers, so its values are left out`);
  }
  const kept = (column: Column): Column => column.slice(0, rows.length).map((_, at) => column[rows[at]]);
  return {
    dropped,
    lost,
    particles: rows.length < old.length ? mapNames(STATE_NAMES, (name) => particles[name].map(kept)) : particles,
  };
}
