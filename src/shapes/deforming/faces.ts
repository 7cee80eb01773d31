// A mesh, polygon or heightfield as faces that stay the same while its vertices move.
import { pointsFromYUp, type Up } from '../../math/up.ts';
import { lift, type Dim, type Vec3 } from '../../math/vectors.ts';
import { BASE_DEPTH, columnsOf, type HeightfieldInput } from '../heightfield.ts';
import type { Fault } from '../kind.ts';
import { WELD_TOLERANCE, type MeshInput } from '../mesh.ts';
import { countOf, flatten, scaledPoints, type Numbers } from '../numbers.ts';
import type { PolygonInput } from '../polygon.ts';
import { MAX_BAKED } from '../sampled/bake.ts';
import { splitComponents, weld } from '../sampled/components.ts';
import { boundsOf, cornersOf, edgesOf, measure } from '../sampled/faces.ts';
import { paddingFor, THINNEST_WALL } from '../sampled/geometry.ts';
import { MOST_PIECES } from '../sampled/inside.ts';
import { closeShells, facingOut } from '../sampled/solids.ts';
import { placedWithYUp } from '../upright.ts';
import type { Part } from './bake.ts';

export type DeformableInput = MeshInput | PolygonInput | HeightfieldInput;

export interface ShapeContext {
  dim: Dim;
  cellSize: number;
  up: Up;
  /** Of the shape at rest. */
  center: Vec3;
  container: boolean;
}

export interface Deformable {
  /** From the shape's centre, three numbers to a vertex. `all` are the frames that these are among. */
  pointsOf(numbers: Numbers, all: readonly Numbers[]): Float64Array;
  /** The faces that hold for all these frames, the first of which is the shape at rest. */
  partsFor(frames: Float64Array[]): Part[] | Fault;
}

const range = (length: number): number[] => Array.from({ length }, (_, at) => at);

/** Vertices that are at one place here are so in every frame. */
function signature(frames: Float64Array[]): number[] {
  const sum = Array.from(frames[0]);
  frames.forEach((points, frame) => {
    const weight = 0.25 + ((frame * Math.SQRT2) % 0.5);
    for (let at = 0; frame > 0 && at < sum.length; at++)
      sum[at] += (weight * (points[at] - frames[0][at])) / frames.length;
  });
  return sum;
}

/** What is watertight is solid, and the rest is sheets. */
function meshParts(
  rest: number[],
  corners: Int32Array,
  { cellSize, container }: ShapeContext,
  thickness?: number,
): Part[] | Fault {
  const components = splitComponents(corners, edgesOf(corners));
  const watertight = components.filter(({ rim }) => rim.length === 0 && thickness === undefined);
  const shells = facingOut(closeShells(watertight, rest), rest);
  const closed = new Set(shells.map(({ component }) => component));
  const sheets = components.filter((component) => !closed.has(component));
  if (container && sheets.length > 0) return ['', 'a container that deforms must be watertight; close its holes'];
  const together = container || shells.length > MOST_PIECES || shells.some(({ volume }) => volume < 0);
  const solids = (together ? [shells] : shells.map((shell) => [shell])).map((some): Part => {
    const { area, volume } = measure({ vertices: rest, corners: cornersOf(some) });
    return { corners: cornersOf(some), solid: true, padding: paddingFor(volume, area, cellSize) };
  });
  const padding = (thickness ?? THINNEST_WALL * cellSize) / 2;
  return sheets.length > 0 ? [...solids, { corners: cornersOf(sheets), solid: false, padding }] : solids;
}

function deformableMesh({ vertices, indices, scale, thickness }: MeshInput, context: ShapeContext): Deformable {
  const given = indices ? flatten(indices) : range(countOf(vertices!) / 3);
  let last: { corners: Int32Array; parts: Part[] | Fault } | undefined;
  return {
    pointsOf: (numbers) => scaledPoints(numbers, 3, scale).map((value, at) => value - context.center[at % 3]),
    partsFor(frames) {
      const size = 2 * Math.max(...boundsOf(frames[0]).max);
      const { corners } = weld({ vertices: signature(frames), corners: given }, WELD_TOLERANCE * size);
      if (corners.length !== last?.corners.length || corners.some((vertex, at) => vertex !== last!.corners[at])) {
        last = { corners, parts: meshParts(Array.from(frames[0]), corners, context, thickness) };
      }
      return last.parts;
    },
  };
}

/** Each edge is a triangle that stands on it, as in a polygon at rest. The second half of the vertices are their tips. */
function deformableOutline(flatOf: Deformable['pointsOf'], { cellSize }: ShapeContext, thickness?: number): Deformable {
  let parts: Part[] | undefined;
  const partOf = (rest: Float64Array): Part => {
    const count = rest.length / 6;
    const apart = (a: number, b: number): number =>
      Math.hypot(rest[3 * a] - rest[3 * b], rest[3 * a + 1] - rest[3 * b + 1]);
    const path = range(count).filter((at) => (at === 0 ? thickness || apart(0, count - 1) > 0 : apart(at, at - 1) > 0));
    const edges = path.map((from, at) => [from, path[(at + 1) % path.length]]).slice(0, thickness ? -1 : undefined);
    const area = edges.reduce(
      (sum, [a, b]) => sum + (rest[3 * a] * rest[3 * b + 1] - rest[3 * a + 1] * rest[3 * b]) / 2,
      0,
    );
    const length = edges.reduce((sum, [a, b]) => sum + apart(a, b), 0);
    const corners = edges.flatMap(([a, b]) => (area < 0 ? [b, a, count + b] : [a, b, count + a]));
    return {
      corners,
      solid: !thickness,
      padding: thickness ? thickness / 2 : paddingFor(Math.abs(area), length, cellSize),
    };
  };
  return {
    pointsOf(numbers, all) {
      const flat = flatOf(numbers, all);
      return Float64Array.from([...flat, ...flat.map((value, at) => (at % 3 === 2 ? cellSize : value))]);
    },
    partsFor: ([rest]) => (parts ??= [partOf(rest)]),
  };
}

/** The top, and under its rim a skirt down to a flat base. */
function deformableTerrain(given: HeightfieldInput, context: ShapeContext): Deformable {
  const { dim, cellSize, up } = context;
  const input = up === 'z' ? placedWithYUp(given) : given;
  const [width, rise, depth] = lift(input.max.map((high, axis) => high - input.min[axis]));
  const count = countOf(input.heights!);
  const columns = columnsOf(input);
  const rows = count / columns;
  const lowest = (least: number, numbers: Numbers): number =>
    Float64Array.from(flatten(numbers)).reduce((a, b) => Math.min(a, b), least);
  // Anticlockwise from above.
  const rim = [
    ...range(rows - 1).map((row) => row * columns),
    ...range(columns - 1).map((column) => count - columns + column),
    ...range(rows - 1).map((row) => count - 1 - row * columns),
    ...range(columns - 1).map((column) => columns - 1 - column),
  ];
  const under = dim === 2 ? [count - 1, 0] : [...rim, Math.floor(rows / 2) * columns + Math.floor(columns / 2)];
  const bases = new WeakMap<object, number>();
  const pointsOf = (numbers: Numbers, all: readonly Numbers[]): Float64Array => {
    if (!bases.has(all)) bases.set(all, (all.reduce(lowest, 0) - 0.5) * rise - BASE_DEPTH * cellSize);
    const heights = flatten(numbers);
    const points = new Float64Array(3 * (count + under.length));
    for (let vertex = 0; vertex < count + under.length; vertex++) {
      const sample = vertex < count ? vertex : under[vertex - count];
      points[3 * vertex] = width * ((sample % columns) / (columns - 1) - 0.5);
      points[3 * vertex + 1] = vertex < count ? (heights[sample] - 0.5) * rise : bases.get(all)!;
      points[3 * vertex + 2] = dim === 2 ? 0 : depth * (Math.floor(sample / columns) / (rows - 1) - 0.5);
    }
    return pointsFromYUp(up, points);
  };
  if (dim === 2) return deformableOutline(pointsOf, context);
  const partOf = (): Part => {
    const quads = range(count - columns).filter((at) => at % columns < columns - 1);
    const top = quads.flatMap((at) => [at, at + columns, at + 1, at + columns + 1, at + 1, at + columns]);
    const skirt = rim.flatMap((from, at) => {
      const next = (at + 1) % rim.length;
      const to = rim[next];
      const belowFrom = count + at;
      const belowTo = count + next;
      return [to, from, belowFrom, to, belowFrom, belowTo, belowTo, belowFrom, count + rim.length];
    });
    return { corners: top.concat(skirt), solid: true, padding: 0 };
  };
  let parts: Part[] | undefined;
  const tooMany: Fault = [
    'heights',
    `one that deforms may have ${(MAX_BAKED / 2).toLocaleString('en')}; take a part of it`,
  ];
  return { pointsOf, partsFor: () => (2 * count > MAX_BAKED ? tooMany : (parts ??= [partOf()])) };
}

export function deformableOf(input: DeformableInput, context: ShapeContext): Deformable {
  if (input.type === 'mesh') return deformableMesh(input, context);
  if (input.type === 'heightfield') return deformableTerrain(input, context);
  const flatOf = (numbers: Numbers): Float64Array =>
    scaledPoints(numbers, 2, input.scale).map((value, at) => value - context.center[at % 3]);
  return deformableOutline(flatOf, context, input.thickness);
}
