// Works out what the components of a mesh enclose.
import { hash } from '../../math/hash.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import { measure, pointAt } from './faces.ts';
import { capped, type Component } from './components.ts';
import { buildTree, type Tree } from './tree.ts';
import { angleWinding, rayWinding } from './winding.ts';

/** A component is flat if its volume is under this share of its area to the power 1.5. A ball has 0.094. */
const FLAT = 1e-7;
/** Vertices of a component that must lie inside the rest for it to be a cavity. */
const CAVITY_PROBES = 64;
const CRACK_PROBES = 2000;
/** Of the probes inside cracked components, the share that may be in doubt. */
const MOST_DOUBT = 0.1;

/** A closed component that faces out of the solid, so that a cavity has a negative volume. */
export interface Shell {
  corners: number[];
  area: number;
  volume: number;
}

function turnOver(shell: Shell): void {
  shell.corners.reverse();
  shell.volume *= -1;
}

/** A shell that faces the other way from the largest is a cavity if the others surround it, and else a mistake. */
function faceOutward(shells: Shell[], vertices: number[]): void {
  const largest = shells.reduce((most, { volume }) => (Math.abs(volume) > Math.abs(most) ? volume : most), 0);
  if (largest < 0) shells.forEach(turnOver);
  const inward = shells.filter(({ volume }) => volume < 0);
  if (inward.length === 0) return;
  const outward = shells.flatMap(({ volume, corners }) => (volume > 0 ? corners : []));
  const winding = rayWinding(buildTree({ vertices, corners: outward }));
  for (const shell of inward) {
    const every = Math.ceil(shell.corners.length / CAVITY_PROBES);
    const probes = shell.corners.filter((_, at) => at % every === 0);
    if (probes.some((vertex) => winding(pointAt([0, 0, 0], vertices, 3 * vertex)) === 0)) turnOver(shell);
  }
}

/** The components with their holes capped, and apart from them those that enclose nothing even so. */
export function closeShells(components: Component[], vertices: number[]): { shells: Shell[]; flat: Component[] } {
  const shells: Shell[] = [];
  const flat: Component[] = [];
  for (const component of components) {
    const corners = capped(component, vertices);
    const { area, volume } = measure({ vertices, corners });
    if (Math.abs(volume) > FLAT * area ** 1.5) shells.push({ corners, area, volume });
    else flat.push(component);
  }
  faceOutward(shells, vertices);
  return { shells, flat };
}

export interface Cracked {
  corners: number[];
  tree: Tree;
  contains(point: Vec3): boolean;
}

function tryAsOneSurface(corners: number[], vertices: number[]): Cracked | undefined {
  const faces = { vertices, corners };
  if (measure(faces).volume < 0) corners.reverse();
  const tree = buildTree(faces);
  const winding = angleWinding(tree, faces);
  const { nodes } = tree;
  let [inside, doubtful] = [0, 0];
  for (let probe = 0; probe < CRACK_PROBES; probe++) {
    const along = (axis: number): number => hash(3 * probe + axis) / 2 ** 32;
    const wraps = winding(mapAxes((axis) => nodes[axis] + along(axis) * (nodes[3 + axis] - nodes[axis])));
    if (wraps > 0.75) inside++;
    else if (Math.abs(wraps) > 0.25) doubtful++;
  }
  return doubtful < MOST_DOUBT * inside ? { corners, tree, contains: (point) => winding(point) > 0.5 } : undefined;
}

/** The solid that open components enclose together, if they are one surface with cracks between them. */
export function joinCracked(components: Component[], vertices: number[]): Cracked | undefined {
  const asGiven = ({ corners }: Component): number[] => corners;
  const fromCenter = ({ corners }: Component): number[] =>
    measure({ vertices, corners }).volume < 0 ? [...corners].reverse() : corners;
  return (
    tryAsOneSurface(components.flatMap(asGiven), vertices) ?? tryAsOneSurface(components.flatMap(fromCenter), vertices)
  );
}
