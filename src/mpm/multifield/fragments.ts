// Finds the pieces that solids have come apart into, by union-find on the nodes. A sound particle joins the corners of its cell,
// in the fields that it moves with. A piece that lies beside broken particles, or across a wall from another, becomes a
// fragment. So it slides from then on, and never heals.
import { DAMAGE_WORD } from '../../materials/cracking.ts';
import { pieceWord } from '../../scene/fragments.ts';
import { isFirm } from '../../scene/resolved.ts';
import { BLOCK_NODES, blockSide } from '../grid/blocks.ts';
import type { Tile } from '../grid/nodes.ts';
import { FRAGMENT, HISTORY, ID, POSITION, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import { leastPiece } from './constants.ts';
import { fragmentOf, sideOf } from './keys.ts';

interface Piece {
  leastId: number;
  count: number;
  parted: boolean;
}

export function findFragments(twin: Twin): void {
  const { scene, fields, particles, materials, grid } = twin;
  const { rows } = twin.particles;
  if (!fields) return;
  const { dim } = scene;
  const side = blockSide(scene.dim);
  const parents = new Int32Array(fields.leaders.length).fill(-1);
  const rootOf = (node: number): number => {
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  };
  /** Of a particle's own field, `width` each way: the corners of its cell, or its stencil. */
  const nodesAround = ({ origin, blocks }: Tile, index: number, width: number): number[] =>
    Array.from({ length: width ** dim }, (_, at) => {
      let [corner, node] = [0, 0];
      for (let axis = 0; axis < dim; axis++) {
        const first = Math.floor(rows[ROW * index + POSITION + axis] - origin[axis] - (width - 2) / 2);
        const place = first + (Math.floor(at / width ** axis) % width);
        corner += Math.floor(place / side) << axis;
        node += (place % side) * side ** axis;
      }
      return BLOCK_NODES * Math.floor(blocks[corner] / grid.fields) + node;
    });
  const led = (node: number): number => BLOCK_NODES * fields.leaders[node] + (node % BLOCK_NODES);
  const isBroken = (index: number): boolean =>
    Boolean(particles.materialOf(index, materials).cracks) && rows[ROW * index + HISTORY + DAMAGE_WORD] >= 1;
  const firm = twin.tiles.flatMap((tile) =>
    [...tile.particles]
      .filter((index) => !particles.isRetired(index) && isFirm(particles.materialOf(index, materials)))
      .map((index) => ({ tile, index })),
  );
  if (fields.divided.length === 0 && !firm.some(({ index }) => isBroken(index))) return;
  for (const { tile, index } of firm.filter(({ index }) => !isBroken(index))) {
    const corners = nodesAround(tile, index, 2).map(led);
    for (const node of corners) if (parents[node] < 0) parents[node] = node;
    for (const node of corners) parents[rootOf(node)] = rootOf(corners[0]);
  }

  const pieces = new Map<number, Piece>();
  const pieceAt = (node: number): Piece =>
    pieces.get(rootOf(node)) ??
    pieces.set(rootOf(node), { leastId: Infinity, count: 0, parted: false }).get(rootOf(node))!;
  const isAcrossWall = (node: number, piece: Piece): boolean => {
    const block = Math.floor(node / BLOCK_NODES);
    const place = node % BLOCK_NODES;
    return [...fields.byPlace.get(fields.places[block])!].some(([key, other]) => {
      const at = BLOCK_NODES * other + place;
      const across = fragmentOf(key) === fragmentOf(fields.keys[block]) && fields.sides[at] !== fields.sides[node];
      return across && parents[at] >= 0 && pieceAt(at) !== piece;
    });
  };
  const own = firm.map(({ tile, index }) => {
    const corners = nodesAround(tile, index, 2)
      .map(led)
      .filter((node) => parents[node] >= 0);
    const piece = corners.length > 0 ? pieceAt(corners[0]) : undefined;
    if (isBroken(index)) {
      for (const node of nodesAround(tile, index, 3).map(led)) if (parents[node] >= 0) pieceAt(node).parted = true;
      return piece;
    }
    piece!.count++;
    piece!.leastId = Math.min(piece!.leastId, rows[ROW * index + ID]);
    piece!.parted ||=
      sideOf(tile.fieldKey) > 0 && nodesAround(tile, index, 3).some((node) => isAcrossWall(node, piece!));
    return piece;
  });
  firm.forEach(({ index }, at) => {
    const piece = own[at];
    const word = rows[ROW * index + FRAGMENT];
    const isRubble = !piece || piece.count < leastPiece(scene);
    if (!piece || piece.parted) rows[ROW * index + FRAGMENT] = pieceWord(word, isRubble ? undefined : piece.leastId);
  });
}
