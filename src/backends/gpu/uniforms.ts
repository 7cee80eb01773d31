// The uniforms that every kernel of a frame reads: the frame, the materials and the forces.
import { ForceLayout, FrameLayout, MaterialLayout } from '../../generated/mpm.ts';
import { COMPUTE_STAGE } from '../../gpu/kernel.ts';
import { packStruct, packStructs, type StructValues } from '../../gpu/struct.ts';
import { toTicks } from '../../math/ticks.ts';
import { intervalCount, intervalTime, SPEED_WARNING, type Timing } from '../../mpm/cfl.ts';
import { contactLaw } from '../../mpm/colliders/constants.ts';
import { forcesInCells } from '../../mpm/force-constants.ts';
import { MAX_FORCES } from '../../scene/forces.ts';
import { fromMiddle } from '../../scene/lattice.ts';
import { usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';
import { materialSlots } from './capacity.ts';
import { packMaterials } from './materials.ts';

const ALIGNMENT = 256;
/** Of the fastest speed that a substep can carry. */
const LEAST_RANGE = 5e-4;
/** What the contact spring's full push on the densest particle counts for in the collider impulses. */
const IMPULSE_UNITS = 2 ** 28;
/** Damping takes one more. */
export const forceSlots = ({ absorbers }: ResolvedScene): number => MAX_FORCES + 1 + absorbers.length;

export function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

/** Fields of the uniforms that follow from neither the scene nor the timing. */
export type FrameFields = StructValues<typeof FrameLayout>;

export function heaviest(scene: ResolvedScene): number {
  return usedMaterials(scene).reduce((most, { density }) => Math.max(most, density), 0) || 1;
}

function packForces(scene: ResolvedScene, timing: Timing): ArrayBuffer {
  const items = forcesInCells(scene, timing.settling).map(({ center, radius, box, ...terms }) => {
    return {
      center: fromMiddle(center),
      inverseRadius: 1 / radius,
      ...terms,
      end: box?.end,
      axes: box?.axes.flatMap((axis) => [...axis, 0]),
    };
  });
  return packStructs(ForceLayout, items);
}

function packFrame(scene: ResolvedScene, timing: Timing, fields: FrameFields, forceCount: number): ArrayBuffer {
  const { gravity, cellSize, origin } = scene;
  const { dt, speedLimit } = timing;
  const law = contactLaw(scene, timing);
  const impulseScale = IMPULSE_UNITS / (heaviest(scene) * law.stiffness * law.radius);
  return packStruct(FrameLayout, {
    gravity,
    cellSize,
    origin,
    dt,
    speedLimit,
    impulseScale,
    forceCount,
    ticks: toTicks(dt),
    speedWarning: SPEED_WARNING * speedLimit,
    intervalTravel: (speedLimit * dt * timing.binEvery) / scene.cellSize,
    particleFill: 1 / scene.particlesPerCell,
    contactRadius: law.radius,
    contactStiffness: law.stiffness,
    contactDamping: law.damping,
    leastRange: (LEAST_RANGE * scene.cellSize) / timing.stableStep,
    duration: timing.frameTime,
    intervalTime: intervalTime(timing),
    impulseUnit: scene.particleVolume / impulseScale,
    substeps: timing.substeps,
    intervals: intervalCount(timing),
    layers: 3,
    headroom: 1,
    settling: timing.settling !== undefined,
    ...fields,
  });
}

export function createFrameLayout(device: GPUDevice): GPUBindGroupLayout {
  const entries = [0, 1, 2].map((binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: {} }));
  return device.createBindGroupLayout({ label: 'frame', entries });
}

/** Where each of the three lies in one block. */
export function uniformRanges(scene: ResolvedScene): { offset: number; size: number }[] {
  const sizes = [FrameLayout.size, materialSlots(scene) * MaterialLayout.size, forceSlots(scene) * ForceLayout.size];
  let end = 0;
  return sizes.map((size) => ({ offset: (end += aligned(size)) - aligned(size), size }));
}

export function packUniforms(scene: ResolvedScene, timing: Timing, fields: FrameFields): ArrayBuffer[] {
  const forces = packForces(scene, timing);
  return [packFrame(scene, timing, fields, forces.byteLength / ForceLayout.size), packMaterials(scene, timing), forces];
}
