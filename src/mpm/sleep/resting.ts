// When each material counts as being at rest.
import { vec3 } from 'gl-matrix';
import { flowSpeed } from '../../materials/elasticity.ts';
import type { Material } from '../../materials/index.ts';
import { clamp } from '../../math/scalars.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** Cells from its anchor within which a particle is at rest. */
const [LEAST_RADIUS, MOST_RADIUS] = [0.02, 0.1];
/** Soft sand quivers far from what stirs it, by about this share of what it sags under its own weight. */
const QUIVER = 0.35;
/** Of a cell's fall. A liquid this thin keeps eddies that nothing brakes, and so has the larger radius. */
const THIN_REYNOLDS = 1000;
/** In the time scale of a cell's fall, √(Δx / g). */
const TICK = 1.4;
/** The speed that a turn can cost sand, in that of a cell's fall. */
const TURN_LOSS = 0.25;

export interface Resting {
  restRadius: number;
  /** Whether it takes a new anchor each time that it is found calm. Otherwise the slowest creep adds up, and wakes it. */
  drifts: boolean;
  /** Seconds. */
  restTick: number;
  /** Per second, on motion back toward the anchor. */
  restDamping: number;
  /** Whether a part of it can sleep while the rest moves. Other materials carry loads and pressure from afar. */
  sleepsInParts: boolean;
}

export function restingOf(
  scene: ResolvedScene,
  { type, diffusivity, waveSpeed, settings, yieldStress }: Material,
): Resting {
  const { cellSize, gravity, damping, context, startingHead } = scene;
  const g = vec3.length(gravity) || flowSpeed(context) ** 2 / cellSize;
  const fall = Math.sqrt(cellSize / g);
  // Viscosity and damping slow a creep, and so it must be watched for longer.
  const slowest = Math.max(fall, diffusivity / (g * cellSize), damping * fall ** 2);
  const thin = type === 'fluid' && !yieldStress && cellSize ** 2 > THIN_REYNOLDS * diffusivity * fall;
  const depth = startingHead / (1.5 * g);
  const quiver = type === 'sand' ? (QUIVER * g * depth ** 2) / (2 * waveSpeed ** 2 * cellSize) : 0;
  const radius = thin ? MOST_RADIUS : clamp(quiver, LEAST_RADIUS, MOST_RADIUS);
  return {
    // Nothing says how slowly a material of the user's own may creep.
    restRadius: type === 'custom' ? -1 : radius,
    drifts: thin,
    restTick: TICK * slowest,
    // Soft sand would ring for many seconds, which real sand does not. Creep leads away from the anchor, and is spared.
    restDamping: type === 'sand' || yieldStress ? TURN_LOSS / (radius * fall) : 0,
    sleepsInParts: type === 'sand' && settings.cohesion === 0,
  };
}
