// What touches the colliders that report it, at the end of each binning interval. A particle strikes one if it touches it,
// or will within another such interval.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { MATERIAL, POSITION, ROW, VELOCITY } from '../particles.ts';
import type { Twin } from '../twin.ts';
import type { GridCollider, GridTouch } from './collider.ts';
import { COLLIDER_RANGE, touchRange } from './constants.ts';
import { colliderSurface, pieceVelocity } from './geometry.ts';

const [position, velocity, motion] = [0, 1, 2].map((): Vec3 => [0.5, 0.5, 0.5]);
const surface = createSurface();

function touchOf(collider: GridCollider, material: number): GridTouch {
  const touches = (collider.touches ??= []);
  if (!touches.some((each) => each.material === material)) touches.push({ material, count: 0, speed: 0 });
  return touches.find((each) => each.material === material)!;
}

export function clearTouches({ colliders, timing }: Twin): void {
  if (timing.frameTime > 0) for (const collider of colliders) delete collider.touches;
}

export function measureTouches({ scene, timing, tiles, sleepers, particles, substeps }: Twin): void {
  const { rows } = particles;
  const time = substeps * timing.dt;
  const range = touchRange(scene);
  for (const tile of timing.settling ? [] : [...tiles, ...sleepers]) {
    const near = tile.near.filter(({ collider }) => collider.source.input.reportTouches);
    for (const index of near.length > 0 ? tile.particles : []) {
      if (particles.isRetired(index)) continue;
      pointAt(position, rows, ROW * index + POSITION);
      let counted: GridCollider | undefined;
      for (const each of near) {
        colliderSurface(each, position, surface, CONTACT, COLLIDER_RANGE);
        pieceVelocity(motion, each, position, scene.cellSize);
        vec3.subtract(motion, motion, pointAt(velocity, rows, ROW * index + VELOCITY));
        const speed = Math.max(vec3.dot(motion, surface.normal), 0);
        if (surface.distance >= Math.min(range + (speed * time) / scene.cellSize, COLLIDER_RANGE)) continue;
        const touch = touchOf(each.collider, rows[ROW * index + MATERIAL]);
        touch.speed = Math.max(touch.speed, speed);
        if (surface.distance >= range || counted === each.collider) continue;
        touch.count += time / timing.frameTime;
        counted = each.collider;
      }
    }
  }
}
