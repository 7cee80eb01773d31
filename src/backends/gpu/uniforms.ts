import { ForceLayout, FrameLayout, MaterialLayout } from '../../generated/mpm.ts';
import { createUniform } from '../../gpu/buffers.ts';
import { packStruct, packStructs, type StructValues } from '../../gpu/struct.ts';
import { toTicks } from '../../math/ticks.ts';
import { intervalTime, SPEED_WARNING, type Timing } from '../../mpm/cfl.ts';
import { contactLaw } from '../../mpm/colliders/contact.ts';
import { forcesInCells } from '../../mpm/forces.ts';
import { MAX_FORCES } from '../../scene/forces.ts';
import { fromMiddle } from '../../scene/lattice.ts';
import { usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';
import { packMaterials } from './materials.ts';

/** Calls of `record` that may wait for one submit. */
export const PENDING_FRAMES = 64;
/** The place in a ring for work that is submitted at once. Those of the pending frames follow it. */
export const IMMEDIATE = 0;
/**
 * The host cannot see a submit, so it cannot tell when too many frames wait in several passes. The older half of the ring
 * is marked as expired instead, and the GPU notes when it runs such a frame.
 */
const RING = 2 * PENDING_FRAMES;
const EXPIRED = Uint32Array.of(1);

const COMPUTE_STAGE = 0x4;
const ALIGNMENT = 256;
/** Of the fastest speed that a substep can carry. */
const LEAST_RANGE = 5e-4;
/** What the contact spring's full push on the densest particle counts for in the collider impulses. */
const IMPULSE_UNITS = 2 ** 28;
/** Damping takes one more. */
export const FORCE_SLOTS = MAX_FORCES + 1;

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

/** Fields of the uniforms that follow from neither the scene nor the timing. */
export type FrameFields = StructValues<typeof FrameLayout>;

function heaviest(scene: ResolvedScene): number {
  return usedMaterials(scene).reduce((most, { density }) => Math.max(most, density), 0) || 1;
}

function packForces(scene: ResolvedScene, timing: Timing): ArrayBuffer {
  const items = forcesInCells(scene, timing.settling).map(({ center, radius, ...terms }) => {
    return { center: fromMiddle(center), inverseRadius: 1 / radius, ...terms };
  });
  return packStructs(ForceLayout, items);
}

function packFrame(scene: ResolvedScene, timing: Timing, fields: FrameFields, forceCount: number): ArrayBuffer {
  const [{ gravity, cellSize, origin }, { dt, speedLimit }] = [scene, timing];
  const law = contactLaw(scene, timing);
  const impulseScale = IMPULSE_UNITS / (heaviest(scene) * law.stiffness * law.radius);
  return packStruct(FrameLayout, {
    ...{ gravity, cellSize, origin, dt, speedLimit, impulseScale, forceCount },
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

interface Written {
  /** All that the bytes were made from. */
  inputs: unknown[];
  slot: number;
}

/**
 * A ring of uniforms. Every write lands before any pending pass runs, so frames that wait for the same submit
 * each need a place of their own, unless they are alike.
 */
export class FrameUniforms {
  private readonly buffer: GPUBuffer;
  private readonly groups: GPUBindGroup[];
  /** The frame, the materials and the forces, within one place of the ring. */
  private readonly offsets: number[];
  private readonly place: Uint8Array<ArrayBuffer>;
  private readonly last: Record<'pending' | 'immediate', Written> = {
    pending: { inputs: [], slot: RING },
    immediate: { inputs: [], slot: IMMEDIATE },
  };

  constructor(
    private readonly device: GPUDevice,
    layout: GPUBindGroupLayout,
    scene: ResolvedScene,
  ) {
    const sizes = [
      FrameLayout.size,
      Math.max(scene.materials.length, 1) * MaterialLayout.size,
      FORCE_SLOTS * ForceLayout.size,
    ];
    let stride = 0;
    this.offsets = sizes.map((size) => (stride += aligned(size)) - aligned(size));
    this.place = new Uint8Array(stride);
    const buffer = (this.buffer = createUniform(device, 'frames', (RING + 1) * stride));
    this.groups = Array.from({ length: RING + 1 }, (_, slot) => {
      const entries = sizes.map((size, binding) => {
        return { binding, resource: { buffer, offset: slot * stride + this.offsets[binding], size } };
      });
      return device.createBindGroup({ label: 'frame', layout, entries });
    });
  }

  /** The uniforms of a frame that is submitted at once, or of one that may wait. */
  groupFor(immediate: boolean, scene: ResolvedScene, timing: Timing, fields: FrameFields): GPUBindGroup {
    const last = immediate ? this.last.immediate : this.last.pending;
    const inputs = [scene, ...Object.values(fields), ...Object.values(timing)];
    if (inputs.length !== last.inputs.length || inputs.some((input, at) => input !== last.inputs[at])) {
      if (!immediate) {
        last.slot = 1 + (last.slot % RING);
        const opposite = 1 + ((last.slot - 1 + PENDING_FRAMES) % RING);
        this.device.queue.writeBuffer(
          this.buffer,
          opposite * this.place.length + FrameLayout.fields.expired.offset,
          EXPIRED,
        );
      }
      this.write(last.slot, scene, timing, fields);
      last.inputs = inputs;
    }
    return this.groups[last.slot];
  }

  destroy(): void {
    this.buffer.destroy();
  }

  private write(slot: number, scene: ResolvedScene, timing: Timing, fields: FrameFields): void {
    const { place } = this;
    const forces = packForces(scene, timing);
    const frame = packFrame(scene, timing, fields, forces.byteLength / ForceLayout.size);
    [frame, packMaterials(scene, timing), forces].forEach((bytes, at) =>
      place.set(new Uint8Array(bytes), this.offsets[at]),
    );
    this.device.queue.writeBuffer(this.buffer, slot * place.length, place);
  }
}
