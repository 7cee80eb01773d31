// What the readers of meshes give, and what they are given.
import type { Up } from '../../math/up.ts';
import type { Widths } from './attributes.ts';
import { checkLimit, INPUT_LIMITS, type InputFile } from './input.ts';

/** Three coordinates to a vertex, three indices to a triangle. Triangles need not share their vertices. */
export interface TriangleMesh {
  vertices: Float64Array;
  indices: Uint32Array;
  /** Those of the context's that the file has, for each vertex. */
  attributes?: Record<string, Float64Array>;
  /** Only if an animation was asked for: the vertices of each frame after the first. */
  frames?: Float64Array[];
  fps?: number;
  /** Only for a skin, if the file has them: u and v for each index, with v up. */
  uvs?: Float32Array;
  /** Only for a skin: a number for each index, which differs between the sides of a sharp edge. */
  creases?: Int32Array;
}

export interface MeshContext {
  /** Metres in the scene for each of the file's units. */
  scale: number;
  /** The scene's. Of the formats, only glTF says which axis is up. */
  up?: Up;
  /** Keeps the file's own vertices, and what a renderer needs of them. A scene holds none of that. */
  forSkin?: boolean;
  /** The scene's attributes to read. */
  widths?: Widths;
  /** The one to play. */
  animation?: { name: true | string | number; fps: number; loop: boolean };
  /** Reads a file by its path from the mesh's folder. */
  readBeside(path: string): Promise<InputFile>;
  /** Tells the user of something in the file that is left out. */
  warn(message: string): void;
}

export function checkMeshSize(file: InputFile, triangles: number, vertices: number): void {
  checkLimit(file, triangles, INPUT_LIMITS.triangles, 'triangles');
  checkLimit(file, vertices, 3 * INPUT_LIMITS.triangles, 'vertices');
}

export function checkFrames(file: Pick<InputFile, 'name'>, frames: number, vertices: number): void {
  checkLimit(file, frames * vertices, INPUT_LIMITS.animatedVertices, 'vertices in all its frames');
}

/** A mesh in which each three vertices are a triangle. */
export function unshared(vertices: Float64Array): TriangleMesh {
  return { vertices, indices: new Uint32Array(vertices.length / 3).map((_, at) => at) };
}
