import { CandidateLayout, CapacityLayout, ChoiceLayout } from '../../generated/mpm.ts';
import { createStorage, uploadUniform, Usage } from '../../gpu/buffers.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import { packStruct, packStructs } from '../../gpu/struct.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { cachedByObject } from '../../math/records.ts';
import { MOST_CANDIDATES, type Candidate } from '../../mpm/choose.ts';
import { levelsOf } from '../../mpm/stiffness.ts';
import { upOf } from '../../scene/energy.ts';
import { GRID_CELLS } from '../../scene/lattice.ts';
import type { Kernels } from './kernels.ts';
import { PENDING_FRAMES, type Storage } from './storage.ts';
import { aligned, packUniforms, uniformRanges, type FrameFields } from './uniforms.ts';

/** The place in a ring for work that is submitted at once. Those of the pending frames follow it. */
export const IMMEDIATE = 0;
/**
 * The host cannot see a submit, so it cannot tell when too many frames wait in several passes. The older half of the ring
 * is marked as expired instead, and the GPU notes when it runs such a frame.
 */
const RING = 2 * PENDING_FRAMES;
const EXPIRED = Uint32Array.of(1);

/** For each workgroup that follows a move of the origin. They are few, since they are there in every frame. */
const [SHIFTED_ROWS, MOST_SHIFTING] = [2 ** 13, 128];

const HEAD_BYTES = ChoiceLayout.size + MOST_CANDIDATES * CandidateLayout.size;
/** WGSL has no infinity. */
const UNLIMITED = 1e30;
const NOWHERE = { min: [GRID_CELLS, 0, 0], max: [-GRID_CELLS, 0, 0] };

function packConditions({ level, conditions }: Candidate): Record<string, number | number[]> {
  const { fastest = UNLIMITED, drop = UNLIMITED, top = -GRID_CELLS, hazard = NOWHERE } = conditions;
  return { level, fastest, drop, top, hazardMin: hazard.min, hazardMax: hazard.max };
}

const inputsOf = cachedByObject((candidate: Candidate): unknown[] => {
  const { scene, timing, schedule } = candidate;
  return [scene, schedule.done, ...[timing, packConditions(candidate)].flatMap(Object.values)].flat();
});

interface Written {
  /** All that the bytes were made from. */
  inputs: unknown[];
  slot: number;
}

/**
 * A ring of frames' candidates. Every write lands before any pending pass runs, so frames that wait for the same submit
 * each need a place of their own, unless they are alike.
 */
export class FrameRing {
  /** Of the candidate that was last chosen. */
  readonly uniforms: GPUBindGroup;
  private readonly device: GPUDevice;
  private readonly ring: GPUBuffer;
  private readonly chosen: GPUBuffer;
  /** For the length of a column. The storage's own is replaced when the table grows, and the ring outlives that. */
  private readonly capacity: GPUBuffer;
  /** For each place, the dispatch that chooses from it. */
  private readonly choices: Stage[][];
  private readonly offsets: number[];
  private readonly place: Uint8Array<ArrayBuffer>;
  private readonly levelRatio: number;
  private readonly last: Record<'pending' | 'immediate', Written> = {
    pending: { inputs: [], slot: RING },
    immediate: { inputs: [], slot: IMMEDIATE },
  };

  constructor({ device, scene, buffers, capacity }: Storage, { frameLayout, always }: Kernels) {
    const ranges = uniformRanges(scene);
    const bytes = ranges.reduce((total, { size }) => total + aligned(size), 0);
    const size = aligned(HEAD_BYTES + MOST_CANDIDATES * bytes);
    [this.device, this.place, this.levelRatio] = [device, new Uint8Array(size), levelsOf(scene).ratio];
    this.offsets = ranges.map(({ offset }) => offset);
    this.ring = createStorage(device, 'frames', (RING + 1) * size);
    this.chosen = createStorage(device, 'uniforms', bytes, Usage.UNIFORM);
    const entries = ranges.map((range, binding) => ({ binding, resource: { buffer: this.chosen, ...range } }));
    this.uniforms = device.createBindGroup({ label: 'frame', layout: frameLayout, entries });
    this.capacity = uploadUniform(device, 'capacity', packStruct(CapacityLayout, capacity));
    const own = { uniforms: this.chosen, capacity: this.capacity };
    const workgroups = Math.min(capacity.particles / SHIFTED_ROWS, MOST_SHIFTING);
    this.choices = Array.from({ length: RING + 1 }, (_, slot) => {
      const offer = { buffer: this.ring, offset: slot * size, size };
      return [bindStage(always.choose, { ...buffers, ...own, offer }, workgroups)];
    });
  }

  /** The dispatch that starts a frame that is submitted at once, or one that may wait. */
  offer(immediate: boolean, candidates: readonly Candidate[], fields: FrameFields): Stage[] {
    const last = immediate ? this.last.immediate : this.last.pending;
    const inputs = ([] as unknown[]).concat(...candidates.map(inputsOf), Object.keys(fields), ...Object.values(fields));
    if (inputs.length !== last.inputs.length || inputs.some((input, at) => input !== last.inputs[at])) {
      if (!immediate) {
        last.slot = 1 + (last.slot % RING);
        const opposite = 1 + ((last.slot - 1 + PENDING_FRAMES) % RING);
        this.device.queue.writeBuffer(
          this.ring,
          opposite * this.place.length + ChoiceLayout.fields.expired.offset,
          EXPIRED,
        );
      }
      this.write(last.slot, candidates, fields);
      last.inputs = inputs;
    }
    return this.choices[last.slot];
  }

  destroy(): void {
    for (const buffer of [this.ring, this.chosen, this.capacity]) buffer.destroy();
  }

  private write(slot: number, candidates: readonly Candidate[], fields: FrameFields): void {
    const { place, offsets, chosen, levelRatio } = this;
    const { scene, timing, schedule } = candidates[0];
    const put = (bytes: ArrayBuffer, offset: number): void => place.set(new Uint8Array(bytes), offset);
    const choice = { up: upOf(scene.gravity), travel: timing.frameTime / scene.cellSize, levelRatio };
    const shifting = { originShift: scene.originShift, colliderCount: fields.colliderCount };
    put(
      packStruct(ChoiceLayout, { ...choice, ...shifting, count: candidates.length, firstInterval: schedule.done }),
      0,
    );
    put(packStructs(CandidateLayout, candidates.map(packConditions)), ChoiceLayout.size);
    candidates.forEach(({ scene, timing }, index) => {
      const parts = packUniforms(scene, timing, { ...fields, covering: candidates.length > 1 });
      parts.forEach((bytes, at) => put(bytes, HEAD_BYTES + index * chosen.size + offsets[at]));
    });
    this.device.queue.writeBuffer(
      this.ring,
      slot * place.length,
      place,
      0,
      HEAD_BYTES + candidates.length * chosen.size,
    );
  }
}
