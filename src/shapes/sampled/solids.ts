// Works out what the components of a mesh enclose.
import { hash } from '../../math/hash.ts';
import { mapAxes, type Vec3 } from '../../math/vectors.ts';
import { measure, pointAt, type Faces } from './faces.ts';
import { capped, type Component } from './components.ts';
import { buildTree, type Tree } from './tree.ts';
import { angleWinding, rayWinding, type Winding } from './winding.ts';

/** A component is flat if its volume is under this share of its area to the power 1.5. A ball has 0.094. */
const FLAT = 1e-7;
/** Vertices of a component that must lie inside the rest for it to be a cavity. */
const CAVITY_PROBES = 64;
const CRACK_PROBES = 2000;
/** Of the probes inside cracked components, the share that may be in doubt. */
const MOST_DOUBT = 0.1;
/** A winding number over this is surely inside, and one as near to 0 surely outside. */
export const SURE = 0.75;

/** A component with its holes capped. Once it faces out of the solid, a cavity has a negative volume. */
export interface Shell {
  component: Component;
  corners: number[];
  area: number;
  volume: number;
}

export function turnedOver(shell: Shell): Shell {
  return { ...shell, corners: shell.corners.toReversed(), volume: -shell.volume };
}

/** A shell that faces the other way from the largest is a cavity if the others surround it, and else a mistake. */
export function facingOut(given: Shell[], vertices: number[]): Shell[] {
  const largest = given.reduce((most, { volume }) => (Math.abs(volume) > Math.abs(most) ? volume : most), 0);
  const shells = largest < 0 ? given.map(turnedOver) : given;
  if (shells.every(({ volume }) => volume > 0)) return shells;
  const outward = shells.flatMap(({ volume, corners }) => (volume > 0 ? corners : []));
  const winding = rayWinding(buildTree({ vertices, corners: outward }));
  return shells.map((shell) => {
    if (shell.volume > 0) return shell;
    const every = Math.ceil(shell.corners.length / CAVITY_PROBES);
    const probes = shell.corners.filter((_, at) => at % every === 0);
    return probes.some((vertex) => winding(pointAt([0, 0, 0], vertices, 3 * vertex)) === 0) ? turnedOver(shell) : shell;
  });
}

export function isFlat({ area, volume }: Pick<Shell, 'area' | 'volume'>): boolean {
  return !(Math.abs(volume) > FLAT * area ** 1.5);
}

/** The components with their holes capped, less those that enclose nothing even so. */
export function closeShells(components: Component[], vertices: number[]): Shell[] {
  return components.flatMap((component) => {
    if (component.oneSided) return [];
    const corners = capped(component, vertices);
    const shell = { component, corners, ...measure({ vertices, corners }) };
    return isFlat(shell) ? [] : [shell];
  });
}

/** Faces, and what they enclose. */
export interface Solid {
  faces: Faces;
  tree: Tree;
  contains(point: Vec3): boolean;
  /** Whether there are cracks between the faces. */
  cracked?: boolean;
  /** Whether its faces cross too often to be trimmed to the outer ones. */
  tangled?: boolean;
}

/** Closed faces as a solid. */
export function solidOf(faces: Faces, tree = buildTree(faces)): Solid {
  const winding = rayWinding(tree);
  return { faces, tree, contains: (point) => winding(point) !== 0 };
}

export interface Cracked extends Solid {
  winding: Winding;
}

/** Points scattered through the box round some faces. */
export function probesIn({ nodes }: Tree): Vec3[] {
  return Array.from({ length: CRACK_PROBES }, (_, probe) =>
    mapAxes((axis) => nodes[axis] + (hash(3 * probe + axis) / 2 ** 32) * (nodes[3 + axis] - nodes[axis])),
  );
}

function tryAsOneSurface(corners: number[], vertices: number[]): Cracked | undefined {
  const faces = { vertices, corners };
  if (measure(faces).volume < 0) corners.reverse();
  const tree = buildTree(faces);
  const winding = angleWinding(tree, faces);
  let [inside, doubtful] = [0, 0];
  for (const wraps of probesIn(tree).map(winding)) {
    if (wraps > SURE) inside++;
    else if (Math.abs(wraps) > 1 - SURE) doubtful++;
  }
  if (doubtful >= MOST_DOUBT * inside) return undefined;
  return { faces, tree, winding, contains: (point) => winding(point) > 0.5, cracked: true };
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
