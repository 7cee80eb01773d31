import * as z from 'zod/mini';
import { positive } from '../math/vectors.ts';
import { attributesFault, shapeAttributes, shapeAttributesSchema } from './attributes.ts';
import { ANIMATION_FIELDS, framesFault, type AnimatedInput } from './deforming/input.ts';
import type { Fault, ShapeKind } from './kind.ts';
import { Moments } from './moments.ts';
import {
  countOf,
  fileFault,
  fileSchema,
  flatten,
  groupsFault,
  numbersSchema,
  scaledPoints,
  scaleSchema,
  strayIndexFault,
  type Numbers,
} from './numbers.ts';
import { scans } from './on-demand.ts';
import { inverse, type Piece } from './primitives.ts';
import { bakeTriangles, MAX_BAKED, TOO_MANY_TO_BAKE } from './sampled/bake.ts';
import { splitComponents, weld } from './sampled/components.ts';
import { cornersOf, edgesOf, measure } from './sampled/faces.ts';
import {
  addSheet,
  addSolid,
  centerVertices,
  padded,
  paddingFor,
  THINNEST_WALL,
  type Frame,
} from './sampled/geometry.ts';
import { asFilled, asWalls, type Mesh } from './sampled/inside.ts';
import { outerSurface } from './sampled/outer-surface.ts';
import type { Solid } from './sampled/solids.ts';
import { finish, type Steps } from './sampled/steps.ts';
import { joinTouching } from './sampled/touching.ts';
import { distanceTo } from './sampled/tree.ts';
import type { Geometry } from './shape.ts';

const MAX_TRIANGLES = 5_000_000;
/** Of the mesh's size. */
export const WELD_TOLERANCE = 1e-6;

export interface MeshInput extends AnimatedInput {
  type: 'mesh';
  /** x, y, z for each vertex. */
  vertices?: Numbers;
  /** Three for each triangle. Without them, each three vertices are a triangle. */
  indices?: Numbers;
  /** For a body: by the name of one of the scene's attributes, its numbers for each vertex. The body's own override them. */
  attributes?: Record<string, Numbers>;
  /** In a scene file: an OBJ, STL, PLY or glTF file that gives `vertices` and `indices`. */
  file?: string;
  /** In a scene file: a glTF's first animation, or its name or number; or true for a series such as `wave_###.obj`. It gives `frames`. */
  animation?: boolean | string | number;
  /** Multiplies the vertices. */
  scale?: number | readonly number[];
  /** Makes it a shell this thick about its faces. */
  thickness?: number;
}

function indicesFault(indices: Numbers | undefined, vertexCount: number): Fault | undefined {
  if (!indices && vertexCount % 3 === 0) return undefined;
  const triangles = { item: 'triangle', width: 3, least: 1, most: MAX_TRIANGLES };
  return groupsFault('indices', indices, triangles) ?? strayIndexFault(flatten(indices!), vertexCount);
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** What is closed, or nearly, is solid. The rest is sheets, as all of it is with a `thickness`. */
function* wallGeometry(mesh: Mesh, frame: Frame, cellSize: number, thickness?: number): Steps<Geometry> {
  const { inside, sheets } = thickness === undefined ? yield* asWalls(mesh) : { sheets: mesh.components };
  const sheet = { vertices: mesh.vertices, corners: cornersOf(sheets) };
  const sheetThickness = thickness ?? THINNEST_WALL * cellSize;
  const parts: Solid[] = [];
  const pieces: Piece[] = [];
  yield;
  for (const part of inside?.parts() ?? []) {
    const solid = yield* outerSurface(part);
    const { area, volume } = measure(solid.faces);
    const padding = paddingFor(volume, area, cellSize);
    parts.push(solid);
    pieces.push(yield* bakeTriangles(solid.faces, { dim: 3, cellSize, padding, solid }));
  }
  if (sheets.length > 0) pieces.push(yield* bakeTriangles(sheet, { dim: 3, cellSize, padding: sheetThickness / 2 }));
  let outer = parts.length === 1 ? parts[0] : undefined;
  return {
    ...padded(frame, Math.max(...pieces.map(({ size }) => size[1])), 3),
    pieces,
    takenFor: thickness !== undefined ? 'shell' : !inside ? 'sheet' : sheets.length > 0 ? 'solid and sheet' : 'solid',
    isTangled: () => [...parts, outer].some((solid) => solid?.tangled),
    moments: once(() => {
      const moments = addSheet(new Moments(), sheet, 3, sheetThickness);
      return inside ? addSolid(moments, (outer ??= finish(outerSurface(inside.whole))).faces, 3) : moments;
    }),
  };
}

/** All that the mesh encloses, with every opening capped. */
function* regionGeometry(mesh: Mesh, frame: Frame, cellSize: number): Steps<Geometry | Fault> {
  const inside = yield* asFilled(mesh);
  if (typeof inside === 'string') return ['', `${inside}; repair it, or give "thickness" to make a shell of it`];
  const { whole, contains, capped } = inside;
  // Filling needs no distances, so they are baked only when asked for.
  const bake = (solid: Solid): Steps<Piece> => bakeTriangles(solid.faces, { dim: 3, cellSize, padding: 0, solid });
  let [trimmed, baked]: [Solid?, Piece?] = [];
  const outer = (): Solid => (trimmed ??= finish(outerSurface(whole)));
  function* bakeWhole(): Steps<Piece> {
    return (baked ??= yield* bake((trimmed ??= yield* outerSurface(whole))));
  }
  const pieces = once(() => {
    const parts = inside.parts();
    return parts.length > 1 ? parts.map((part) => finish(bake(finish(outerSurface(part))))) : [finish(bakeWhole())];
  });
  return {
    ...frame,
    contains,
    depth: (point, most) => distanceTo(whole.tree, point, most),
    takenFor: capped ? 'capped solid' : 'solid',
    isTangled: () => outer().tangled === true,
    get pieces() {
      return pieces();
    },
    get containerPieces() {
      return [inverse(finish(bakeWhole()))];
    },
    bakeContainer: bakeWhole,
    moments: () => addSolid(new Moments(), outer().faces, 3),
  };
}

export const mesh: ShapeKind<MeshInput> = {
  type: 'mesh',
  dim: 3,
  fields: () => ({
    vertices: numbersSchema,
    indices: numbersSchema,
    attributes: shapeAttributesSchema,
    file: fileSchema,
    scale: scaleSchema(3),
    thickness: z.optional(positive),
    animation: z.optional(z.union([z.boolean(), z.string(), z.int()])),
    ...ANIMATION_FIELDS,
  }),
  fault: ({ file, vertices, indices, attributes, animation, ...others }) =>
    fileFault(file, '"vertices" and "indices"') ??
    (animation === undefined ? undefined : ['animation', 'is for a "file"; with "vertices", give "frames"']) ??
    groupsFault('vertices', vertices, { item: 'vertex', width: 3, least: 3, most: 3 * MAX_TRIANGLES }) ??
    indicesFault(indices, countOf(vertices!) / 3) ??
    framesFault(others, vertices!) ??
    attributesFault(attributes, countOf(vertices!) / 3, 'vertices'),
  *geometry(input, dim, cellSize, filled) {
    const isWall = !filled || input.thickness !== undefined;
    const triangles = input.indices ? countOf(input.indices) / 3 : countOf(input.vertices!) / 9;
    if (isWall && triangles > MAX_BAKED) return ['', TOO_MANY_TO_BAKE];
    const vertices = Array.from(scaledPoints(input.vertices!, dim, input.scale));
    const frame = centerVertices(vertices);
    const given = input.indices ? flatten(input.indices) : new Int32Array(vertices.length / 3).map((_, at) => at);
    yield;
    const welded = weld({ vertices, corners: given }, 2 * WELD_TOLERANCE * Math.max(...frame.halfExtents));
    const { corners } = welded;
    yield;
    if (!(measure({ vertices, corners }).area > 0)) return ['vertices', 'make no triangle that has an area'];
    const edges = edgesOf(corners);
    yield;
    const split = splitComponents(corners, edges);
    const components = input.thickness === undefined ? joinTouching(split, welded, edges, vertices) : split;
    yield;
    const geometry = isWall
      ? yield* wallGeometry({ vertices, components }, frame, cellSize, input.thickness)
      : yield* regionGeometry({ vertices, components }, frame, cellSize);
    if (Array.isArray(geometry) || !input.attributes) return geometry;
    const search = once(() => scans().nearestOnFaces(vertices, given, frame.halfExtents, cellSize / 2));
    // A copy would bake the pieces.
    return Object.assign(
      geometry,
      shapeAttributes(input.attributes, vertices.length / 3, (point) => search()(point)),
    );
  },
};
