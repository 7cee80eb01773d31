import { ForceLayout, FrameLayout } from '../generated/solver.ts';
import { createUniform } from '../gpu/buffers.ts';
import { packStructs } from '../gpu/struct.ts';
import { contactLaw } from '../scene/contact.ts';
import { forcesInCells, MAX_FORCES } from '../scene/forces.ts';
import { fromMiddle } from '../scene/lattice.ts';
import { SPEED_WARNING } from '../scene/pacer.ts';
import { binningRuns, type FramePlan } from '../scene/plan.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { toTicks } from '../scene/ticks.ts';
import { packMaterials } from './materials.ts';

/** Calls of `record` that may wait for one submit. */
export const PENDING_FRAMES = 64;

const COMPUTE_STAGE = 0x4;
const ALIGNMENT = 256;
/** Of the fastest speed that a substep can carry. */
const LEAST_RANGE = 5e-4;
/** What the contact spring's full push on the densest particle counts for in the ledger. */
const LEDGER_UNITS = 2 ** 28;
/** Damping takes one more. */
export const FORCE_SLOTS = MAX_FORCES + 1;
/** The place in a ring for work that is submitted at once. */
export const IMMEDIATE = PENDING_FRAMES;

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

/** What the kernels need to know of the walls in a frame. */
export interface WallCounts {
  wall_count: number;
  part_count: number;
  first_order: number;
}

export function heaviest({ materials }: ResolvedScene): number {
  return materials.reduce((most, { density }) => Math.max(most, density), 0) || 1;
}

function packForces(scene: ResolvedScene, plan: FramePlan): ArrayBuffer {
  const items = forcesInCells(scene, plan.settling).map(({ center, radius, ...terms }) => {
    return { center: fromMiddle(center), inverse_radius: 1 / radius, ...terms };
  });
  return packStructs(ForceLayout, items);
}

function packFrame(scene: ResolvedScene, plan: FramePlan, walls: WallCounts, forceCount: number): ArrayBuffer {
  const { dt, speedLimit } = plan;
  const law = contactLaw(scene, plan);
  const ledgerScale = LEDGER_UNITS / (heaviest(scene) * law.stiffness * law.radius);
  return packStructs(FrameLayout, [
    {
      gravity: scene.gravity,
      dt,
      ticks: toTicks(dt),
      cell_size: scene.cellSize,
      speed_limit: speedLimit,
      speed_warning: SPEED_WARNING * speedLimit,
      run_travel: (speedLimit * dt * plan.binEvery) / scene.cellSize,
      particle_fill: 1 / scene.particlesPerCell,
      contact_radius: law.radius,
      contact_stiffness: law.stiffness,
      contact_damping: law.damping,
      least_range: (LEAST_RANGE * scene.cellSize) / plan.stableStep,
      origin: scene.origin,
      duration: plan.frameTime,
      run_time: plan.frameTime / Math.max(binningRuns(plan).length, 1),
      ledger_scale: ledgerScale,
      ledger_unit: scene.particleVolume / ledgerScale,
      heaviest: heaviest(scene),
      layers: 3,
      headroom: plan.headroom ?? 1,
      redoes: Number(plan.redoes ?? false),
      force_count: forceCount,
      settling: Number(plan.settling !== undefined),
      ...walls,
    },
  ]);
}

export function createFrameLayout(device: GPUDevice): GPUBindGroupLayout {
  const entries = [0, 1, 2].map((binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: {} }));
  return device.createBindGroupLayout({ label: 'frame', entries });
}

interface Written {
  /** All that the bytes were made from. An edit replaces a field of the scene, and never changes one in place. */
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
    pending: { inputs: [], slot: PENDING_FRAMES - 1 },
    immediate: { inputs: [], slot: IMMEDIATE },
  };

  constructor(
    private readonly device: GPUDevice,
    layout: GPUBindGroupLayout,
    private readonly scene: ResolvedScene,
  ) {
    const sizes = [FrameLayout.size, packMaterials(scene).byteLength, FORCE_SLOTS * ForceLayout.size];
    let stride = 0;
    this.offsets = sizes.map((size) => (stride += aligned(size)) - aligned(size));
    this.place = new Uint8Array(stride);
    const buffer = (this.buffer = createUniform(device, 'frames', (PENDING_FRAMES + 1) * stride));
    this.groups = Array.from({ length: PENDING_FRAMES + 1 }, (_, slot) => {
      const entries = sizes.map((size, binding) => {
        return { binding, resource: { buffer, offset: slot * stride + this.offsets[binding], size } };
      });
      return device.createBindGroup({ label: 'frame', layout, entries });
    });
  }

  /** The uniforms of a frame that is submitted at once, or of one that may wait. */
  groupFor(immediate: boolean, plan: FramePlan, walls: WallCounts): GPUBindGroup {
    const last = immediate ? this.last.immediate : this.last.pending;
    const inputs = [...Object.values(this.scene), ...Object.values(walls), ...Object.values(plan)];
    if (inputs.length !== last.inputs.length || inputs.some((input, at) => input !== last.inputs[at])) {
      if (!immediate) last.slot = (last.slot + 1) % PENDING_FRAMES;
      this.write(last.slot, plan, walls);
      last.inputs = inputs;
    }
    return this.groups[last.slot];
  }

  destroy(): void {
    this.buffer.destroy();
  }

  private write(slot: number, plan: FramePlan, walls: WallCounts): void {
    const { scene, place } = this;
    const forces = packForces(scene, plan);
    const frame = packFrame(scene, plan, walls, forces.byteLength / ForceLayout.size);
    [frame, packMaterials(scene), forces].forEach((bytes, at) => place.set(new Uint8Array(bytes), this.offsets[at]));
    this.device.queue.writeBuffer(this.buffer, slot * place.length, place);
  }
}
