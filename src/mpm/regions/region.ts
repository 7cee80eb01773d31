import { upAxis } from '../../math/up.ts';
import type { Vec3 } from '../../math/vectors.ts';
import type { Region } from '../../scene/regions.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { pieceSurface } from '../../shapes/primitives.ts';
import { toLocal, type Pose } from '../../shapes/shape.ts';
import { createSurface } from '../../shapes/surface.ts';
import { MATERIAL, POSITION, ROW, type ParticleStore } from '../particles.ts';
import { levelOf, toGridRegion, type GridRegion } from './placed.ts';

const local: Vec3 = [0.5, 0.5, 0.5];
const surface = createSurface();

export function inRegion(region: GridRegion, point: Vec3, margin: number, carrier?: Pose): boolean {
  toLocal(local, region, carrier ? toLocal(local, carrier, point) : point);
  for (const piece of region.pieces) {
    pieceSurface(piece, local, surface);
    if (surface.distance <= margin) return true;
  }
  return false;
}

/** The indices of the live particles in a region. */
export function particlesIn(scene: ResolvedScene, store: ParticleStore, region: Region, carrier?: Pose): number[] {
  const placed = toGridRegion(scene, region);
  const level = levelOf(scene, region);
  const upright = upAxis(scene.up);
  const point: Vec3 = [0.5, 0.5, 0.5];
  const found = [];
  for (let index = 0; index < store.count; index++) {
    const material = store.rows[ROW * index + MATERIAL];
    if (store.isRetired(index) || material !== (region.material ?? material)) continue;
    for (let axis = 0; axis < 3; axis++) point[axis] = store.rows[ROW * index + POSITION + axis];
    if (point[upright] > level && inRegion(placed, point, 0, carrier)) found.push(index);
  }
  return found;
}
