// Tells a flaw in a solid from the mouth of a vessel. An opening is wide if a ball can pass through it whose radius is a
// set share of twice the volume over the area. That length is a pipe's radius and a tray's depth, and owes nothing to the grid.
import { vec3 } from 'gl-matrix';
import { cross } from '../../math/turns.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import type { Component } from './components.ts';
import { cornersOf, edgesOf, faceAt, meanOf, measure, moved, spreadOver, twinsOf } from './faces.ts';
import { TOUCHING } from './outer-surface.ts';
import { solidOf, SURE, turnedOver, type Cracked, type Shell, type Solid } from './solids.ts';
import { buildTree, distanceTo, sizeOf, type Tree } from './tree.ts';

const WIDE = 0.5;
/** Of a shell's area. Caps under this are flaws however wide they are, unless there is room behind them. */
const SLIGHT = 0.05;
const CAP_PROBES = 256;
const RIM_PROBES = 1000;
/** Each round finds the shells whose openings led into one that the last round found open. */
const ROUNDS = 8;

/** Points just outside a shell's caps, where those are far from every face of the mesh. */
function mouthsOf({ component, corners, area, volume }: Shell, vertices: number[], given: Tree): Vec3[] {
  const caps = { vertices, corners: corners.slice(component.corners.length) };
  const girth = (2 * Math.abs(volume)) / area;
  const radius = WIDE * girth;
  const outward = Math.sign(volume);
  let room: Solid | undefined;
  const isSlight = measure(caps).area < SLIGHT * area;
  const leadsIn = (point: Vec3, normal: Vec3): boolean =>
    !isSlight || (room ??= solidOf({ vertices, corners })).contains(moved(point, normal, -2 * outward * girth));
  const broad = Array.from({ length: caps.corners.length / 3 }, (_, face) => faceAt(caps, face)).filter(
    ({ points: [from, to, hub] }) => Math.max(vec3.distance(from, hub), vec3.distance(to, hub)) > radius,
  );
  return spreadOver(broad.length, CAP_PROBES).flatMap((at) => {
    const { points, normal } = broad[at];
    return [0.02, 1 / 3, 2 / 3]
      .map((share) => vec3.lerp(lift(), points[2], meanOf(points.slice(0, 2)), share) as Vec3)
      .filter((point) => distanceTo(given, point, radius) >= radius && leadsIn(point, normal))
      .map((point) => moved(point, normal, outward * TOUCHING * sizeOf(given)));
  });
}

/** The shells that have no wide opening, other than into each other. */
export function closedShells(shells: Shell[], components: Component[], vertices: number[]): Shell[] {
  if (shells.every(({ component }) => component.rim.length === 0)) return shells;
  const given = buildTree({ vertices, corners: cornersOf(components) });
  let closed = shells.map((shell) => ({ shell, mouths: mouthsOf(shell, vertices, given) }));
  for (let round = 0; closed.some(({ mouths }) => mouths.length > 0); round++) {
    const outward = closed.map(({ shell }) => (shell.volume < 0 ? turnedOver(shell) : shell));
    const covered = round < ROUNDS ? solidOf({ vertices, corners: cornersOf(outward) }).contains : (): boolean => false;
    const still = closed.filter(({ mouths }) => mouths.every(covered));
    if (still.length === closed.length) break;
    closed = still;
  }
  return closed.map(({ shell }) => shell);
}

/** Whether every gap in a cracked surface is narrow. In a wide one, and beside a loose sheet, the winding is in doubt. */
export function hasOnlyCracks({ faces, tree, winding }: Cracked): boolean {
  const { area, volume } = measure(faces);
  const radius = (WIDE * 2 * volume) / area;
  const rim: number[] = [];
  twinsOf(edgesOf(faces.corners)).forEach((twin, corner) => twin < 0 && rim.push(corner));
  const isOpen = (point: Vec3): boolean =>
    distanceTo(tree, point, radius) >= radius && Math.abs(winding(point) - 0.5) < SURE - 0.5;
  return spreadOver(rim.length, RIM_PROBES).every((at) => {
    const { points, normal } = faceAt(faces, Math.floor(rim[at] / 3));
    const from = points[rim[at] % 3];
    const to = points[(rim[at] + 1) % 3];
    const onward = vec3.normalize(lift(), cross(moved(to, from, -1), normal)) as Vec3;
    return [0, Math.PI / 4, Math.PI / 2].every((angle) => {
      const beyond = moved(meanOf([from, to]), onward, 1.1 * radius * Math.cos(angle));
      return !isOpen(moved(beyond, normal, -1.1 * radius * Math.sin(angle)));
    });
  });
}
