// `raycast` and `sample`: checks what is asked, and converts between metres and the backends' cells in float64.
//
// A question is a point in cells from the grid's middle, the cells that a ray may go, its direction, and its material or −1.
// An answer is a normal or a velocity, a material or −1, the cells to the hit or up to the surface, a fill, and a pressure.
import { checkArgument, checkOptions, suggest } from '../arguments.ts';
import type { Backend } from '../backends/backend.ts';
import { show, SiltError } from '../errors.ts';
import { clamp } from '../math/scalars.ts';
import { columnUp, MOST_QUESTIONS, NOWHERE, QUESTION_WORDS } from '../mpm/questions/weights.ts';
import { GRID_CELLS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Ray, RayHit, Sample } from './answers.ts';
import { readEnergy, readGauges } from './gauges.ts';
import { isGpu, loaded } from './on-demand.ts';
import type { Energy, GaugeReading } from './simulator.ts';

type Vector = ArrayLike<number>;
export type Ask<Answer> = (backend: Backend) => Promise<Answer[]>;

/** In cells. No particle has any weight this far from the grid's middle. */
const EDGE = GRID_CELLS / 2;
const RAY_KEYS = { origin: 'any', direction: 'any', maxDistance: 'any', material: 'any' } as const;

function checkList(name: string, list: unknown): asserts list is unknown[] {
  checkArgument(Array.isArray(list), name, 'an array', list);
  const { length } = list as unknown[];
  if (length <= MOST_QUESTIONS) return;
  throw new SiltError('limit-exceeded', `${name}: one call takes up to ${MOST_QUESTIONS}, not ${length}`);
}

function isVector(value: unknown, dim: number): value is Vector {
  let holds = (value as Vector | undefined)?.length === dim;
  for (let axis = 0; holds && axis < dim; axis++) holds = Number.isFinite((value as Vector)[axis]);
  return holds;
}

/**
 * Writes a question's point, moved along `direction` to where that line comes within the grid's edge, and no less than `least`
 * metres. Gives the metres that it moved. A line that misses the grid still does.
 */
function place(
  scene: ResolvedScene,
  out: Float64Array,
  at: number,
  point: Vector,
  direction: Vector,
  least: number,
): number {
  const { dim, origin, cellSize } = scene;
  let [enter, leave] = [-Infinity, Infinity];
  for (let axis = 0; axis < dim; axis++) {
    if (direction[axis] === 0) continue;
    const middle = (origin[axis] - point[axis]) / direction[axis];
    const half = (EDGE * cellSize) / Math.abs(direction[axis]);
    enter = Math.max(enter, middle - half || -Infinity);
    leave = Math.min(leave, middle + half || Infinity);
  }
  const moved = Math.min(Math.max(enter, Math.min(0, leave), least), Number.MAX_VALUE);
  for (let axis = 0; axis < dim; axis++) {
    const cells = (point[axis] - origin[axis] + moved * direction[axis]) / cellSize;
    out[at + axis] = clamp(cells, -2 * EDGE, 2 * EDGE);
  }
  return moved;
}

/** The twin's particles are read before the first await, so its code can be loaded meanwhile. */
async function answer(scene: ResolvedScene, backend: Backend, rays: boolean, questions: Float64Array): Promise<Vector> {
  if (questions.length === 0) return [];
  if (isGpu(backend)) return loaded.answerOnGpu!(backend, rays, questions);
  const [particles, colliders, twin] = await Promise.all([
    backend.columns(['positions', 'materials', ...(rays ? [] : (['velocities', 'pressures'] as const))]),
    backend.colliders(),
    import('../mpm/questions/answer.ts'),
  ]);
  return rays
    ? twin.answerRays(scene, particles, questions)
    : twin.answerPoints(scene, particles, colliders, questions);
}

/** Adding zero turns −0 into 0. */
function vectorOf(dim: number, component: (axis: number) => number): number[] {
  const vector = [component(0) + 0, component(1) + 0];
  if (dim === 3) vector.push(component(2) + 0);
  return vector;
}

export function askRays(scene: ResolvedScene, rays: unknown): Ask<RayHit | null> {
  checkList('rays', rays);
  const { dim, cellSize } = scene;
  const names = scene.materials.map(({ name }) => name);
  const questions = new Float64Array(QUESTION_WORDS * rays.length);
  const lines = Array.from(rays as Ray[], (ray, index) => {
    // The messages are made only for a ray that is at fault.
    const refuse = (key: keyof Ray, wanted: string): void =>
      checkArgument(false, `rays[${index}].${key}`, wanted, ray[key]);
    let known = typeof ray === 'object' && ray !== null;
    for (const key in ray) known &&= key in RAY_KEYS;
    if (!known) checkOptions(`rays[${index}]`, ray, RAY_KEYS);
    const { origin, direction, maxDistance = Infinity, material } = ray;
    if (!isVector(origin, dim)) refuse('origin', `${dim} finite numbers`);
    const length = isVector(direction, dim) ? Math.hypot(direction[0], direction[1], direction[2] ?? 0) : 0;
    if (!(length > 0 && length < Infinity)) refuse('direction', `${dim} finite numbers, not all zero`);
    if (!(typeof maxDistance === 'number' && maxDistance >= 0)) refuse('maxDistance', 'a number, 0 or more');
    const only = names.indexOf(material!);
    if (material !== undefined && only < 0) {
      const fault = `${show(material)} is not a material; ${suggest(material, names)}`;
      throw new SiltError('invalid-argument', `rays[${index}].material: ${fault}`);
    }
    const at = QUESTION_WORDS * index;
    const unit = vectorOf(dim, (axis) => direction[axis] / length);
    const moved = place(scene, questions, at, origin, unit, 0);
    questions[at + 3] = clamp((maxDistance - moved) / cellSize, -EDGE, 4 * EDGE);
    questions.set(unit, at + 4);
    questions[at + 7] = only;
    return { start: vectorOf(dim, (axis) => origin[axis]), unit, moved, maxDistance };
  });
  return async (backend) => {
    const answers = await answer(scene, backend, true, questions);
    return lines.map(({ start, unit, moved, maxDistance }, index) => {
      const at = QUESTION_WORDS * index;
      if (answers[at + 3] < 0) return null;
      const distance = Math.min(moved + cellSize * answers[at + 4], maxDistance);
      return {
        distance,
        position: vectorOf(dim, (axis) => start[axis] + distance * unit[axis]),
        normal: vectorOf(dim, (axis) => answers[at + axis]),
        material: names[answers[at + 3]],
      };
    });
  };
}

export function askGauges(scene: ResolvedScene, points: unknown): Ask<GaugeReading> {
  const sample = askPoints(scene, points);
  return (backend) => readGauges(scene, backend, sample(backend));
}

export function askEnergy(scene: ResolvedScene): Ask<Energy> {
  return async (backend) => [await readEnergy(scene, backend)];
}

export function askPoints(scene: ResolvedScene, given: unknown): Ask<Sample> {
  const { dim, cellSize, materials } = scene;
  const points =
    given instanceof Float32Array || given instanceof Float64Array
      ? Array.from({ length: Math.ceil(given.length / dim) }, (_, at) => given.subarray(dim * at, dim * (at + 1)))
      : given;
  checkList('points', points);
  const up = columnUp(scene);
  const questions = new Float64Array(QUESTION_WORDS * points.length);
  const heights = Array.from(points as Vector[], (point, index) => {
    if (!isVector(point, dim)) checkArgument(false, `points[${index}]`, `${dim} finite numbers`, point);
    const at = QUESTION_WORDS * index;
    place(scene, questions, at, point, up, -Number.MAX_VALUE);
    let height = 0;
    for (let axis = 0; axis < dim; axis++) height += up[axis] * (scene.origin[axis] + cellSize * questions[at + axis]);
    return height;
  });
  return async (backend) => {
    const answers = await answer(scene, backend, false, questions);
    return heights.map((height, index) => {
      const at = QUESTION_WORDS * index;
      return {
        fill: answers[at + 5],
        velocity: vectorOf(dim, (axis) => answers[at + axis]),
        pressure: answers[at + 6],
        material: materials[answers[at + 3]]?.name ?? null,
        surface: answers[at + 4] < -NOWHERE / 2 ? null : height + cellSize * answers[at + 4],
      };
    });
  };
}
