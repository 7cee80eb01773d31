// Finds which of many shapes reach into a box, through a tree of their bounds.
import { cachedByObject } from '../math/records.ts';
import { overlap, unionOf, type Bounds } from '../math/vectors.ts';
import type { Shape } from '../shapes/shape.ts';

/** A container's solid lies all round it. */
type Item = { shape: Shape; container?: boolean };
/** Gives indices, in order. */
type Finder = (box: Bounds, margin: number) => number[];

interface Node extends Bounds {
  children: Node[];
  /** Of a leaf's item. */
  index: number;
}

function buildTree(leaves: Node[]): Node[] {
  if (leaves.length <= 4) return leaves;
  const middle = ({ min, max }: Node, axis: number): number => min[axis] + max[axis];
  const spreads = [0, 1, 2].map((axis) => {
    const middles = leaves.map((leaf) => middle(leaf, axis));
    return middles.reduce((a, b) => Math.max(a, b)) - middles.reduce((a, b) => Math.min(a, b));
  });
  const widest = spreads.indexOf(Math.max(...spreads));
  leaves.sort((a, b) => middle(a, widest) - middle(b, widest));
  return [leaves.slice(0, leaves.length >> 1), leaves.slice(leaves.length >> 1)]
    .map(buildTree)
    .map((children) => ({ ...unionOf(children), children, index: -1 }));
}

/** The tree is kept for as long as the list, which must not change. */
export const overlapFinder = cachedByObject((items: readonly Item[]): Finder => {
  const leaves = items.map(({ shape }, index): Node => ({ ...shape.bounds, children: [], index }));
  const containers = [...items.keys()].filter((index) => items[index].container);
  const roots = buildTree(leaves.filter(({ index }) => !items[index].container));
  return (box, margin) => {
    const found = [...containers];
    const pending = [...roots];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!overlap(node, box, margin)) continue;
      if (node.index >= 0) found.push(node.index);
      else pending.push(...node.children);
    }
    return found.sort((a, b) => a - b);
  };
});
