// Marching cubes: a vertex on each edge from an inside node to an outside one, and the triangles that join them.
import { NO_NODE, type Blocks } from './blocks.ts';
import { casesFor } from './cases.ts';
import { BURIED } from './walls.ts';

export interface Contour {
  /** For each vertex, its edge: the lower node times four, plus the axis. */
  edges: number[];
  indices: number[];
}

/** `field` is positive inside. A node on a block's lower face is outside if no block lies below, which closes the mesh. */
export function insideNodes(blocks: Blocks, field: Float64Array, flags: Uint8Array): Uint8Array {
  return flags.map((own, node) => {
    if (field[node] <= 0 || own & BURIED) return 0;
    for (let corner = 1; corner < 2 ** blocks.dim; corner++)
      if (cornerOf(blocks, node, corner, -1) === NO_NODE) return 0;
    return 1;
  });
}

function cornerOf(blocks: Blocks, node: number, corner: number, way = 1): number {
  const { side, size } = blocks;
  const own = node % size;
  const x = (own % side) + way * (corner & 1);
  const y = (((own / side) | 0) % side) + way * ((corner >> 1) & 1);
  return blocks.nodeAt((node / size) | 0, x, y, ((own / (side * side)) | 0) + way * (corner >> 2));
}

export function contour(blocks: Blocks, inside: Uint8Array): Contour {
  const cases = casesFor(blocks.dim);
  const edges = [] as number[];
  const joined = [] as number[];
  for (let node = 0; node < blocks.nodes; node++) {
    let corners = 0;
    for (let corner = 0; corner < 2 ** blocks.dim; corner++) {
      const other = cornerOf(blocks, node, corner);
      if (other !== NO_NODE) corners |= inside[other] << corner;
    }
    for (let axis = 0; axis < blocks.dim; axis++)
      if ((corners ^ (corners >> (1 << axis))) & 1) edges.push(4 * node + axis);
    for (const edge of cases[corners]) joined.push(4 * cornerOf(blocks, node, edge >> 2) + (edge & 3));
  }
  const vertexOn = new Map(edges.map((edge, vertex) => [edge, vertex]));
  return { edges, indices: joined.map((edge) => vertexOn.get(edge)!) };
}
