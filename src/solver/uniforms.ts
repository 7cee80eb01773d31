import { FrameLayout } from '../generated/solver.ts';
import { createUniform } from '../gpu/buffers.ts';
import { packStructs } from '../gpu/struct.ts';
import { contactLaw } from '../scene/contact.ts';
import { SPEED_WARNING } from '../scene/pacer.ts';
import type { FramePlan } from '../scene/plan.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { packMaterials } from './materials.ts';

/** Calls of `record` that may wait for one submit. */
export const PENDING_FRAMES = 64;

const COMPUTE_STAGE = 0x4;
const ALIGNMENT = 256;
/** Of the fastest speed that a substep can carry. */
const LEAST_RANGE = 5e-4;

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

/** Seconds as whole seconds and two words of fraction, which the GPU can add up without rounding. */
function toTicks(seconds: number): number[] {
  return [seconds, (seconds % 1) * 2 ** 32, ((seconds * 2 ** 32) % 1) * 2 ** 32].map(Math.floor);
}

export function fromTicks([whole, high, low]: number[]): number {
  return whole + high / 2 ** 32 + low / 2 ** 64;
}

function packFrame(scene: ResolvedScene, plan: FramePlan): ArrayBuffer {
  const { dt, speedLimit } = plan;
  const law = contactLaw(scene, plan);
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
      wall_count: scene.colliders.length,
      part_count: scene.colliders.reduce((count, { parts }) => count + parts.length, 0),
    },
  ]);
}

export function createFrameLayout(device: GPUDevice): GPUBindGroupLayout {
  const entries = [0, 1].map((binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: {} }));
  return device.createBindGroupLayout({ label: 'frame', entries });
}

/**
 * A ring of uniforms. Every write lands before any pending pass runs, so frames that wait for the same submit
 * each need a place of their own.
 */
export class FrameUniforms {
  private readonly buffer: GPUBuffer;
  private readonly groups: GPUBindGroup[];
  private readonly stride: number;
  private next = 0;

  constructor(
    private readonly device: GPUDevice,
    layout: GPUBindGroupLayout,
    scene: ResolvedScene,
  ) {
    const materialBytes = packMaterials(scene).byteLength;
    this.stride = aligned(FrameLayout.size) + aligned(materialBytes);
    const buffer = (this.buffer = createUniform(device, 'frames', (PENDING_FRAMES + 1) * this.stride));
    this.groups = Array.from({ length: PENDING_FRAMES + 1 }, (_, slot) => {
      const frame = { buffer, offset: slot * this.stride, size: FrameLayout.size };
      const materials = { buffer, offset: frame.offset + aligned(FrameLayout.size), size: materialBytes };
      const entries = [frame, materials].map((resource, binding) => ({ binding, resource }));
      return device.createBindGroup({ label: 'frame', layout, entries });
    });
  }

  /** For a frame that the caller will submit. */
  pending(scene: ResolvedScene, plan: FramePlan): GPUBindGroup {
    return this.write(this.next++ % PENDING_FRAMES, scene, plan);
  }

  /** For work that is submitted at once. */
  immediate(scene: ResolvedScene, plan: FramePlan): GPUBindGroup {
    return this.write(PENDING_FRAMES, scene, plan);
  }

  destroy(): void {
    this.buffer.destroy();
  }

  private write(slot: number, scene: ResolvedScene, plan: FramePlan): GPUBindGroup {
    const offset = slot * this.stride;
    this.device.queue.writeBuffer(this.buffer, offset, packFrame(scene, plan));
    this.device.queue.writeBuffer(this.buffer, offset + aligned(FrameLayout.size), packMaterials(scene));
    return this.groups[slot];
  }
}
