// What the shaders of the average share with their twin.
import { flowSpeed } from '../materials/elasticity.ts';
import type { Material } from '../materials/index.ts';
import { isFirm, type ResolvedScene } from '../scene/resolved.ts';
import { intervalTime, shortStepShare, type Timing } from './cfl.ts';
import { fieldOf, flips, hasSlip } from './cures.ts';

/** FLIP's T, in the time that the scene's typical flow takes to cross a cell. */
const FLIP_TIME = 1;

/** How fast a fluid's pressure is averaged, in units of sound crossing a cell. */
const PRESSURE_AVERAGING = 0.15;

/** A fluid with a yield stress is averaged no faster than this for each unit of shear, or a heap of it would creep. */
export const AVERAGING_PER_STRAIN = 100;

/** In log volume. No more than this is averaged, which bounds the shader's integer sums. */
export const LARGEST_AVERAGED = 1;

/** What the average does with a material. */
interface Averaging {
  /** Of the residuals, at the end of an interval. Zero without FLIP. */
  flipShare: number;
  /** How far log J moves toward its average: all the way for F-bar, and not at all if it is not averaged. */
  pressureShare: number;
  /** For slip: whether liquids slip along it, its velocity field, and its pressure for each unit of log volume. */
  firm: boolean;
  field: number;
  modulus: number;
}

export function averagingOf(scene: ResolvedScene, timing: Timing, material: Material): Averaging {
  const { density, waveSpeed, deforms, locks } = material;
  const flipping = flips(scene, material);
  if (scene.solver === 'incompressible') {
    return { flipShare: flipping ? shortStepShare(timing) : 0, pressureShare: 0, firm: false, field: 0, modulus: 0 };
  }
  const remaining = (speed: number, time: number): number => Math.exp((-speed * time) / scene.cellSize);
  return {
    flipShare: flipping ? remaining(flowSpeed(scene.context) / FLIP_TIME, intervalTime(timing)) : 0,
    pressureShare:
      flipping && !deforms ? 1 - remaining(PRESSURE_AVERAGING * waveSpeed, intervalTime(timing)) : Number(locks),
    firm: hasSlip(scene) && isFirm(material),
    field: fieldOf(scene, material),
    modulus: density * waveSpeed ** 2,
  };
}
