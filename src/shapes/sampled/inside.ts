// Decides what is inside a mesh, for bodies, regions and colliders alike.
import type { Vec3 } from '../../math/vectors.ts';
import type { Component } from './components.ts';
import { cornersOf, faceAt, measure, moved, spreadOver } from './faces.ts';
import { closedShells, hasOnlyCracks } from './openings.ts';
import { TOUCHING } from './outer-surface.ts';
import {
  closeShells,
  facingOut,
  joinCracked,
  probesIn,
  solidOf,
  SURE,
  type Cracked,
  type Shell,
  type Solid,
} from './solids.ts';
import type { Steps } from './steps.ts';
import { growTree, sizeOf } from './tree.ts';

/** Up to this many shells are a piece each, so that a particle in a corner between them feels them all. */
export const MOST_PIECES = 16;
/** Of the area: how much may enclose nothing in a mesh that is filled. */
const MOST_FLAT = 0.1;
const FACE_PROBES = 64;
const COMPONENT_PROBES = 1000;
/** Of the volume: how far two ways to close the same holes may differ. */
const MOST_DIFFERENCE = 0.01;

export interface Mesh {
  vertices: number[];
  components: Component[];
}

interface Inside {
  whole: Solid;
  /** Solids that make up the whole, and may overlap. */
  parts(): Solid[];
}

function* insideShells(given: Shell[], vertices: number[]): Steps<Inside> {
  const shells = facingOut(given, vertices);
  const together = shells.length === 1 || shells.length > MOST_PIECES || shells.some(({ volume }) => volume < 0);
  const faces = { vertices, corners: cornersOf(shells) };
  const whole = solidOf(faces, yield* growTree(faces));
  return { whole, parts: () => (together ? [whole] : shells.map(({ corners }) => solidOf({ vertices, corners }))) };
}

/** For some of a component's faces, whether `test` holds just to either side. */
function besideFaces(
  { corners }: Component,
  { faces: { vertices }, tree }: Solid,
  test: (point: Vec3) => boolean,
): boolean[] {
  const gap = TOUCHING * sizeOf(tree);
  return spreadOver(corners.length / 3, FACE_PROBES).map((face) => {
    const { center, normal } = faceAt({ vertices, corners }, face);
    return test(moved(center, normal, gap)) || test(moved(center, normal, -gap));
  });
}

interface Sorted {
  shells: Shell[];
  /** Of the shells that are closed but for small holes. */
  inside: Inside | undefined;
  /** The other components, less those that lie in or on that solid. */
  sheets: Component[];
}

function* sortComponents({ vertices, components }: Mesh): Steps<Sorted> {
  const shells = closeShells(components, vertices);
  const closed = closedShells(shells, components, vertices);
  const inside = closed.length > 0 ? yield* insideShells(closed, vertices) : undefined;
  const solid = new Set(closed.map(({ component }) => component));
  const isBuried = (component: Component): boolean =>
    inside !== undefined && besideFaces(component, inside.whole, inside.whole.contains).every(Boolean);
  const sheets = components.filter((component) => !solid.has(component) && !isBuried(component));
  const kept = new Set([...solid, ...sheets]);
  return { shells: shells.filter(({ component }) => kept.has(component)), inside, sheets };
}

function asOneSurface({ vertices, components }: Mesh): Cracked | undefined {
  if (components.some(({ oneSided }) => oneSided)) return undefined;
  return components.filter(({ rim }) => rim.length > 0).length > 1 ? joinCracked(components, vertices) : undefined;
}

/** Whether the sheets are patches of a closed surface: each has the solid on one side, and they leave no wide gap. */
function arePatches(sheets: Component[], cracked: Cracked): boolean {
  const isBacked = (at: number): boolean =>
    besideFaces(sheets[at], cracked, (point) => cracked.winding(point) > SURE).includes(true);
  return spreadOver(sheets.length, COMPONENT_PROBES).every(isBacked) && hasOnlyCracks(cracked);
}

function areAlike(one: Solid, other: Solid): boolean {
  const probes = probesIn(one.tree);
  const differing = probes.filter((probe) => one.contains(probe) !== other.contains(probe));
  return differing.length <= MOST_DIFFERENCE * probes.filter(one.contains).length;
}

function shareOf(some: Component[], { vertices, components }: Mesh): number {
  const areaOf = (parts: Component[]): number => measure({ vertices, corners: cornersOf(parts) }).area;
  return areaOf(some) / areaOf(components);
}

/** Whether the closed shells are the whole solid already, and the sheets only scraps on it. */
function areScraps({ inside, sheets }: Sorted, cracked: Cracked, mesh: Mesh): boolean {
  return inside !== undefined && shareOf(sheets, mesh) < MOST_FLAT && areAlike(inside.whole, cracked);
}

const insideCracked = (whole: Cracked): Inside => ({ whole, parts: () => [whole] });

/** A collider's reading: a solid, and sheets where there are wide openings. */
export function* asWalls(mesh: Mesh): Steps<{ inside?: Inside; sheets: Component[] }> {
  const sorted = yield* sortComponents(mesh);
  const { inside, sheets } = sorted;
  const cracked = sheets.length > 0 ? asOneSurface(mesh) : undefined;
  if (!cracked || !arePatches(sheets, cracked)) return { inside, sheets };
  return { inside: areScraps(sorted, cracked, mesh) ? inside : insideCracked(cracked), sheets: [] };
}

/** The reading of a body, a container or a region, which caps wide openings too. A string says why there is no inside. */
export function* asFilled(mesh: Mesh): Steps<(Inside & Pick<Solid, 'contains'> & { capped: boolean }) | string> {
  const sorted = yield* sortComponents(mesh);
  const { shells, inside, sheets } = sorted;
  if (sheets.some(({ oneSided }) => oneSided)) {
    return 'this mesh has no inside, because its surface is one-sided like a Möbius strip';
  }
  const cracked = asOneSurface(mesh);
  if (inside && sheets.length === 0) {
    // Solid angles span a hole more smoothly than a cap, but miss a part that faces the wrong way.
    const { contains } = cracked && areAlike(inside.whole, cracked) ? cracked : inside.whole;
    return { ...inside, contains, capped: false };
  }
  if (cracked) {
    const solid = areScraps(sorted, cracked, mesh) ? inside! : insideCracked(cracked);
    return { ...solid, contains: cracked.contains, capped: !arePatches(sheets, cracked) };
  }

  const enclosing = new Set(shells.map(({ component }) => component));
  const flatShare = shareOf(
    sheets.filter((sheet) => !enclosing.has(sheet)),
    mesh,
  );
  if (flatShare > MOST_FLAT) return `${Math.round(100 * flatShare)}% of this mesh is flat sheets that enclose nothing`;
  const filled = yield* insideShells(shells, mesh.vertices);
  return { ...filled, contains: filled.whole.contains, capped: true };
}
