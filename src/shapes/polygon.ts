import * as z from 'zod/mini';
import { positive } from '../math/vectors.ts';
import { ANIMATION_FIELDS, framesFault, type AnimatedInput } from './deforming/input.ts';
import type { Fault, ShapeKind } from './kind.ts';
import { Moments } from './moments.ts';
import { groupsFault, numbersSchema, scaledPoints, scaleSchema, type Numbers } from './numbers.ts';
import { bakeTriangles } from './sampled/bake.ts';
import type { Faces } from './sampled/faces.ts';
import { addSheet, addSolid, centerVertices, padded, paddingFor, type Frame } from './sampled/geometry.ts';
import { solidOf } from './sampled/solids.ts';
import { finish } from './sampled/steps.ts';
import type { Geometry } from './shape.ts';

/** The search for crossing edges compares every pair at worst. */
const MAX_VERTICES = 20_000;

export interface PolygonInput extends AnimatedInput {
  type: 'polygon';
  /** x, y for each vertex, in either direction round it. */
  vertices: Numbers;
  /** Multiplies the vertices. */
  scale?: number | readonly number[];
  /** Makes it a line this thick from the first vertex to the last, left open between them. */
  thickness?: number;
}

/** From and to, by vertex. */
type Edge = [number, number];

/** The edges of a path through the vertices, less those with no length. */
function edgesThrough(vertices: number[], closed: boolean): Edge[] {
  const same = (a: number, b: number): boolean =>
    vertices[3 * a] === vertices[3 * b] && vertices[3 * a + 1] === vertices[3 * b + 1];
  const path = Array.from({ length: vertices.length / 3 }, (_, at) => at).filter((at) => at === 0 || !same(at, at - 1));
  if (closed && same(path[0], path[path.length - 1])) path.pop();
  return path.map((from, at): Edge => [from, path[(at + 1) % path.length]]).slice(0, closed ? undefined : -1);
}

function crossingFault(vertices: number[], edges: Edge[]): Fault | undefined {
  const [x, y] = [0, 1].map((axis) => (vertex: number) => vertices[3 * vertex + axis]);
  const turn = ([a, b]: Edge, c: number): number => (x(b) - x(a)) * (y(c) - y(a)) - (y(b) - y(a)) * (x(c) - x(a));
  const straddles = (edge: Edge, [c, d]: Edge): boolean => turn(edge, c) * turn(edge, d) < 0;
  const spans = edges.map((edge) => ({ edge, low: Math.min(...edge.map(x)), high: Math.max(...edge.map(x)) }));
  spans.sort((a, b) => a.low - b.low);
  for (const [at, { edge, high }] of spans.entries()) {
    for (let next = at + 1; next < spans.length && spans[next].low < high; next++) {
      const other = spans[next].edge;
      if (!straddles(edge, other) || !straddles(other, edge)) continue;
      return ['vertices', `the edges from vertex ${edge[0]} and from vertex ${other[0]} cross; list them in order`];
    }
  }
}

/** Each edge as a triangle that stands on it. In the plane z = 0, the nearest point of that is on the edge. */
function standUp(flat: number[], edges: Edge[]): Faces & { length: number } {
  const vertices = [...flat];
  let length = 0;
  const corners = edges.flatMap(([from, to]) => {
    const height = Math.hypot(flat[3 * to] - flat[3 * from], flat[3 * to + 1] - flat[3 * from + 1]);
    length += height;
    return [from, to, vertices.push(flat[3 * from], flat[3 * from + 1], height) / 3 - 1];
  });
  return { vertices, corners, length };
}

/** The solid within an outline that does not cross itself. */
export function outlineGeometry(frame: Frame, vertices: number[], cellSize: number, filled: boolean): Geometry | Fault {
  const edges = edgesThrough(vertices, true);
  const { volume } = addSolid(new Moments(), standUp(vertices, edges), 2);
  if (volume < 0) for (const edge of edges) edge.reverse();
  const faces = standUp(vertices, edges);
  if (!(Math.abs(volume) > 1e-12 * faces.length ** 2)) {
    return ['vertices', 'enclose no area; give "thickness" to make a line of them'];
  }
  const solid = solidOf(faces);
  const padding = filled ? 0 : paddingFor(Math.abs(volume), faces.length, cellSize);
  return {
    ...padded(frame, padding, 2),
    pieces: [finish(bakeTriangles(faces, { dim: 2, cellSize, padding, solid }))],
    contains: filled ? solid.contains : undefined,
    moments: () => addSolid(new Moments(), faces, 2),
  };
}

export const polygon: ShapeKind<PolygonInput> = {
  type: 'polygon',
  dim: 2,
  fields: () => ({
    vertices: numbersSchema,
    scale: scaleSchema(2),
    thickness: z.optional(positive),
    ...ANIMATION_FIELDS,
  }),
  fault: ({ vertices, thickness, ...others }) =>
    groupsFault('vertices', vertices, { item: 'vertex', width: 2, least: thickness ? 2 : 3, most: MAX_VERTICES }) ??
    framesFault(others, vertices),
  geometry(input, dim, cellSize, filled) {
    const { thickness } = input;
    const vertices = Array.from(scaledPoints(input.vertices, dim, input.scale));
    const frame = centerVertices(vertices);
    const edges = edgesThrough(vertices, thickness === undefined);
    if (edges.length === 0) return ['vertices', 'are all the same point'];
    if (thickness === undefined) {
      return crossingFault(vertices, edges) ?? outlineGeometry(frame, vertices, cellSize, filled);
    }
    const faces = standUp(vertices, edges);
    return {
      ...padded(frame, thickness / 2, dim),
      pieces: [finish(bakeTriangles(faces, { dim, cellSize, padding: thickness / 2 }))],
      moments: () => addSheet(new Moments(), faces, dim, thickness),
    };
  },
};
