// Particles cannot enter the gap under a free body that rests on a collider, but real liquid does, and presses there. So once a
// frame, such a body's seepage is drawn toward what its load lacks of Archimedes' force. The mass that it displaces follows
// from its wet sides alone, by the divergence theorem: ∮ ρ x·n dA / (dim − 1), with x and n at right angles to gravity.
import { vec3 } from 'gl-matrix';
import { clamp } from '../../math/scalars.ts';
import { lift, scaled, type Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { HISTORY, POSITION, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import type { GridCollider } from './collider.ts';
import { LEAST_LEVELNESS, RIM_RANGE, touchRange } from './constants.ts';
import { colliderSurface } from './geometry.ts';

interface Wetness {
  displaced: number;
  /** The sums of the liquid's weights, and of those times its density. */
  weights: number;
  densities: number;
  /** Particles of solids or grains that touch it. Their load would be taken for the liquid's. */
  solids: number;
  /** The sums of pressures and of their squares, at the rim under it and at that over it. */
  rims: [number, number][];
}

const [position, foot] = [lift(), lift()];
const [surface, beside] = [createSurface(), createSurface()];

function measureWetness({ scene, tiles, sleepers, particles, materials }: Twin, up: Vec3): Map<GridCollider, Wetness> {
  const { rows } = particles;
  const all = new Map<GridCollider, Wetness>();
  for (const { near, particles: indices } of [...tiles, ...sleepers]) {
    for (const own of near.filter(({ collider }) => collider.body)) {
      const { collider } = own;
      if (!all.has(collider))
        all.set(collider, { displaced: 0, weights: 0, densities: 0, solids: 0, rims: [0, 1].map(() => [0, 0]) });
      const wetness = all.get(collider)!;
      for (const index of indices) {
        if (particles.isRetired(index)) continue;
        colliderSurface(own, pointAt(position, rows, ROW * index + POSITION), surface, CONTACT, 1);
        const { distance, normal } = surface;
        const { deforms, density, waveSpeed } = particles.materialOf(index, materials);
        if (distance >= 1 || distance < 0) continue;
        if (deforms) {
          wetness.solids += Number(distance < touchRange(scene));
          continue;
        }
        vec3.scaleAndAdd(foot, vec3.subtract(foot, position, collider.position), normal, -distance);
        const across = vec3.dot(foot, normal) - vec3.dot(foot, up) * vec3.dot(normal, up);
        const weight = 2 * (1 - distance);
        wetness.displaced += density * across * weight;
        wetness.weights += weight;
        wetness.densities += density * weight;
        const pressure = rows[ROW * index + HISTORY] * (scene.solver === 'explicit' ? -density * waveSpeed ** 2 : 1);
        for (const other of distance < RIM_RANGE && pressure > 0 ? near : []) {
          if (other.collider === collider) continue;
          colliderSurface(other, position, beside, CONTACT, 1);
          const facing = vec3.dot(beside.normal, up);
          const bears = facing > LEAST_LEVELNESS || (facing < -LEAST_LEVELNESS && other.collider.body);
          if (beside.distance >= RIM_RANGE || !bears) continue;
          const rim = wetness.rims[Number(facing < 0)];
          rim[0] += pressure;
          rim[1] += pressure * pressure;
        }
      }
    }
  }
  return all;
}

export function seep(twin: Twin): void {
  const { scene, timing, colliders, substeps } = twin;
  const { gravity, cellSize, dim, particleVolume } = scene;
  const g = vec3.length(gravity);
  if (timing.settling || timing.frameTime === 0) return;
  const up = scaled(gravity, g && -1 / g);
  const all = measureWetness(twin, up);
  for (const collider of colliders) {
    const { body, seepage = 0 } = collider;
    const wetness = all.get(collider);
    collider.seepage = 0;
    if (!body || body.hinge || !wetness || wetness.solids > 0 || g === 0) continue;
    const density = wetness.densities / Math.max(wetness.weights, 1);
    const displaced = Math.min((wetness.displaced * particleVolume) / (dim - 1), body.mostDisplaced * density);
    const borne = (vec3.dot(collider.force, up) * timing.frameTime) / (g * substeps * timing.dt);
    // No more than the rim's pressure could give, on half the body's surface. A film in the gap has little, and counts little.
    const area = body.mass / (2 * body.massPerArea * cellSize);
    const [most, least] = wetness.rims.map(([sum, squares]) => (squares * area) / (g * Math.max(sum, 1)));
    // Slowly enough to average the ringing of the liquid out.
    const share = 1 - Math.exp(-timing.frameTime * Math.sqrt(g / cellSize));
    collider.seepage = clamp(seepage + share * (displaced - borne), -least, most);
  }
}
