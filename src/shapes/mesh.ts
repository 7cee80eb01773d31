import * as z from 'zod/mini';
import { positive } from '../math/vectors.ts';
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
  type Numbers,
} from './numbers.ts';
import { inverse, type Piece } from './primitives.ts';
import { bakeTriangles, MAX_BAKED, solidOf, TOO_MANY_TO_BAKE } from './sampled/bake.ts';
import { measure } from './sampled/faces.ts';
import {
  addSheet,
  addSolid,
  centerVertices,
  padded,
  paddingFor,
  THINNEST_WALL,
  type Frame,
} from './sampled/geometry.ts';
import { splitComponents, weld, type Component } from './sampled/components.ts';
import { closeShells, joinCracked, type Shell } from './sampled/solids.ts';
import type { Geometry } from './shape.ts';

const MAX_TRIANGLES = 5_000_000;
/** Of the mesh's size. */
const WELD_TOLERANCE = 1e-6;
/** Up to this many shells are a piece each, so that they can overlap and a particle feels them all. */
const MOST_PIECES = 16;
/** Of the area: how much may enclose nothing in a mesh that is filled. */
const MOST_FLAT = 0.1;

export interface MeshInput {
  type: 'mesh';
  /** x, y, z for each vertex. */
  vertices?: Numbers;
  /** Three for each triangle. Without them, each three vertices are a triangle. */
  indices?: Numbers;
  /** In a scene file: an OBJ, STL, PLY or glTF file that gives `vertices` and `indices`. */
  file?: string;
  /** Multiplies the vertices. */
  scale?: number | readonly number[];
  /** Makes it a shell this thick about its faces. */
  thickness?: number;
}

interface Mesh {
  frame: Frame;
  vertices: number[];
  components: Component[];
  cellSize: number;
}

function indicesFault(indices: Numbers | undefined, vertexCount: number): Fault | undefined {
  const triangles = { item: 'triangle', width: 3, least: 1, most: MAX_TRIANGLES };
  if (!indices) return vertexCount % 3 === 0 ? undefined : groupsFault('indices', indices, triangles);
  const fault = groupsFault('indices', indices, triangles);
  if (fault) return fault;
  const flat = flatten(indices);
  for (let at = 0; at < flat.length; at++) {
    if (Number.isInteger(flat[at]) && flat[at] >= 0 && flat[at] < vertexCount) continue;
    return ['indices', `entry ${at} is ${flat[at]}, but the vertices count from 0 to ${vertexCount - 1}`];
  }
}

const cornersOf = (components: readonly { corners: number[] }[]): number[] =>
  components.length === 1 ? components[0].corners : components.flatMap(({ corners }) => corners);

function groupShells(shells: Shell[]): Shell[][] {
  const together = shells.length > MOST_PIECES || shells.some(({ volume }) => volume < 0);
  return together ? [shells] : shells.map((shell) => [shell]);
}

/** Closed components are solid, and open ones are sheets. */
function wallGeometry({ frame, vertices, components, cellSize }: Mesh, thickness?: number): Geometry {
  const isClosed = ({ rim, oneSided }: Component): boolean => thickness === undefined && rim.length === 0 && !oneSided;
  const { shells, flat } = closeShells(components.filter(isClosed), vertices);
  const sheet = { vertices, corners: cornersOf([...flat, ...components.filter((component) => !isClosed(component))]) };
  const sheetThickness = thickness ?? THINNEST_WALL * cellSize;
  const pieces = groupShells(shells).map((group) => {
    const faces = { vertices, corners: cornersOf(group) };
    const { area, volume } = measure(faces);
    return bakeTriangles(faces, {
      dim: 3,
      cellSize,
      padding: paddingFor(volume, area, cellSize),
      solid: solidOf(faces),
    });
  });
  if (sheet.corners.length > 0) pieces.push(bakeTriangles(sheet, { dim: 3, cellSize, padding: sheetThickness / 2 }));
  return {
    ...padded(frame, Math.max(...pieces.map(({ size }) => size[1])), 3),
    pieces,
    moments: () =>
      addSolid(addSheet(new Moments(), sheet, 3, sheetThickness), { vertices, corners: cornersOf(shells) }, 3),
  };
}

/** All that the components enclose, with holes capped and cracks bridged. */
function regionGeometry({ frame, vertices, components, cellSize }: Mesh): Geometry | Fault {
  const mend = 'repair it, or give "thickness" to make a shell of it';
  if (components.some(({ oneSided }) => oneSided)) {
    return ['', `this mesh has no inside, because its surface is one-sided like a Möbius strip; ${mend}`];
  }
  const open = components.filter(({ rim }) => rim.length > 0);
  const cracked = open.length > 1 ? joinCracked(components, vertices) : undefined;
  const { shells, flat } = cracked ? { shells: [], flat: [] } : closeShells(components, vertices);
  const areaOf = (some: Component[]): number => measure({ vertices, corners: cornersOf(some) }).area;
  const flatShare = flat.length > 0 ? areaOf(flat) / areaOf(components) : 0;
  if (flatShare > MOST_FLAT) {
    return ['', `${Math.round(100 * flatShare)}% of this mesh is flat sheets that enclose nothing; ${mend}`];
  }

  const faces = { vertices, corners: cracked?.corners ?? cornersOf(shells) };
  const solid = cracked ?? solidOf(faces);
  const baking = { dim: 3, cellSize, padding: 0 } as const;
  // Filling needs no distances, so they are baked only when asked for.
  let whole: Piece | undefined;
  let pieces: Piece[] | undefined;
  const bakeWhole = (): Piece => (whole ??= bakeTriangles(faces, { ...baking, solid }));
  const bakeGroup = (group: Shell[]): Piece => {
    const some = { vertices, corners: cornersOf(group) };
    return bakeTriangles(some, { ...baking, solid: solidOf(some) });
  };
  return {
    ...frame,
    contains: solid.contains,
    get pieces() {
      const groups = groupShells(shells);
      return (pieces ??= groups.length > 1 ? groups.map(bakeGroup) : [bakeWhole()]);
    },
    get containerPieces() {
      return [inverse(bakeWhole())];
    },
    moments: () => addSolid(new Moments(), faces, 3),
  };
}

export const mesh: ShapeKind<MeshInput> = {
  type: 'mesh',
  dim: 3,
  fields: () => ({
    vertices: numbersSchema,
    indices: numbersSchema,
    file: fileSchema,
    scale: scaleSchema(3),
    thickness: z.optional(positive),
  }),
  fault: ({ file, vertices, indices }) =>
    fileFault(file, '"vertices" and "indices"') ??
    groupsFault('vertices', vertices, { item: 'vertex', width: 3, least: 3, most: 3 * MAX_TRIANGLES }) ??
    indicesFault(indices, countOf(vertices!) / 3),
  geometry(input, dim, cellSize, filled) {
    const isWall = !filled || input.thickness !== undefined;
    const triangles = input.indices ? countOf(input.indices) / 3 : countOf(input.vertices!) / 9;
    if (isWall && triangles > MAX_BAKED) return ['', TOO_MANY_TO_BAKE];
    const vertices = Array.from(scaledPoints(input.vertices!, dim, input.scale));
    const frame = centerVertices(vertices);
    const given = input.indices ? flatten(input.indices) : new Int32Array(vertices.length / 3).map((_, at) => at);
    const corners = weld({ vertices, corners: given }, 2 * WELD_TOLERANCE * Math.max(...frame.halfExtents));
    if (!(measure({ vertices, corners }).area > 0)) return ['vertices', 'make no triangle that has an area'];
    const resolved = { frame, vertices, components: splitComponents(corners), cellSize };
    return isWall ? wallGeometry(resolved, input.thickness) : regionGeometry(resolved);
  },
};
