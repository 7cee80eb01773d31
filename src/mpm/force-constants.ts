// What the shader of forces and its twin are given.
import { scaled } from '../math/vectors.ts';
import { resolveForce, type Force } from '../scene/forces.ts';
import { toGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';

/** The scene's fields, with lengths in cells. Damping is one more: a drag toward rest, everywhere. */
export function forcesInCells(scene: ResolvedScene, settling = 0): Force[] {
  const rate = scene.damping + settling;
  return [
    ...scene.forces,
    ...scene.absorbers,
    ...(rate > 0 ? [resolveForce({ type: 'drag', rate }, scene.dim)] : []),
  ].map((force) => ({
    ...force,
    center: toGrid(scene, force.center),
    radius: force.radius / scene.cellSize,
    box: force.box && { ...force.box, axes: force.box.axes.map((axis) => scaled(axis, scene.cellSize)) },
  }));
}
