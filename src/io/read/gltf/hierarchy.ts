// Checks that the nodes of a glTF file form trees. The library would move a node with two parents, and loop on a cycle.
import { badFile } from '../input.ts';
import type { Item, Source } from './schema.ts';

export interface Hierarchy {
  nodes: Item<'nodes'>[];
  /** Of the default scene. */
  roots: number[];
  /** The nodes of that scene. */
  shown: Set<number>;
}

/** These nodes and all below them, each after its parent. */
function descend(nodes: Item<'nodes'>[], roots: number[]): Set<number> {
  const reached = new Set(roots);
  for (const node of reached) for (const child of nodes[node].children) reached.add(child);
  return reached;
}

export function hierarchyOf(source: Source): Hierarchy {
  const { file } = source;
  const nodes = Array.from({ length: source.count('nodes') }, (_, index) => source.item('nodes', index));
  const checked = (index: number): number => {
    if (index < nodes.length) return index;
    throw badFile(file, `it uses nodes[${index}], but there are only ${nodes.length}.`);
  };
  const children = new Set<number>();
  for (const child of nodes.flatMap((node) => node.children)) {
    if (children.has(checked(child))) throw badFile(file, `nodes[${child}] has two parents.`);
    children.add(child);
  }
  const isTop = (node: number): boolean => !children.has(node);
  const inTrees = descend(nodes, [...nodes.keys()].filter(isTop));
  const looped = nodes.findIndex((_, node) => !inTrees.has(node));
  if (looped >= 0) throw badFile(file, `the parents of nodes[${looped}] go round in a circle.`);

  if (source.count('scenes') === 0) throw badFile(file, 'it has no scene to place its meshes.');
  const listed = [...new Set(source.item('scenes', source.root.scene).nodes.map(checked))];
  // Some exporters also list joints or cameras that have a parent. Only a mesh would be in two places.
  const doubled = descend(
    nodes,
    listed.filter((node) => !isTop(node)),
  );
  const twice = [...doubled].find((node) => nodes[node].mesh !== undefined);
  if (twice !== undefined) {
    throw badFile(file, `nodes[${twice}] is placed twice, because the scene lists a node that has a parent.`);
  }
  const roots = listed.filter(isTop);
  return { nodes, roots, shown: descend(nodes, roots) };
}
