import { createStorage, createUniform, Usage } from '../gpu/buffers.ts';
import { bindStage } from '../gpu/dispatch.ts';
import { checked } from '../gpu/submit.ts';
import type { Stage } from '../gpu/timestamps.ts';
import type { Engine } from './engine.ts';

const THREADS = 256;
/** Two triangles. */
const VERTICES_PER_PARTICLE = 6;

/**
 * The live particles on the GPU, rewritten after every frame, packed at the front of buffers that never change.
 * Their order differs from frame to frame: `ids` tells them apart. Each can be bound as storage or as vertices.
 */
export interface ParticleView {
  /** The most particles that the buffers hold. */
  readonly capacity: number;
  /** `vec4f`: world metres, and 1. In 2D, z is 0. */
  readonly positions: GPUBuffer;
  /** `vec4f`: metres a second, and the present volume over the unstressed one, which is high in spray. */
  readonly velocities: GPUBuffer;
  /** `u32`: indices into the scene's `materials`. */
  readonly materials: GPUBuffer;
  /** `u32`. */
  readonly ids: GPUBuffer;
  /** `f32`: pascals. */
  readonly pressures: GPUBuffer;
  /** For `drawIndirect`: 6 vertices, the live count as instances, 0, 0. */
  readonly drawArguments: GPUBuffer;
}

function allocate(device: GPUDevice, capacity: number): ParticleView {
  const column = (label: string, words: number): GPUBuffer =>
    createStorage(device, label, 4 * words * capacity, Usage.VERTEX);
  const drawArguments = createStorage(device, 'draw arguments', 16, Usage.INDIRECT);
  device.queue.writeBuffer(drawArguments, 0, Uint32Array.of(VERTICES_PER_PARTICLE));
  return {
    capacity,
    positions: column('positions', 4),
    velocities: column('velocities', 4),
    materials: column('materials', 1),
    ids: column('ids', 1),
    pressures: column('pressures', 1),
    drawArguments,
  };
}

export async function createView(engine: Engine): Promise<ParticleView> {
  const [clear, fill] = await Promise.all([
    engine.compile('clear view', 'view', { CLEARS: true }),
    engine.compile('view', 'view', { READS_HOME: true }),
  ]);
  const { device, scene, storage } = engine;
  return checked(device, () => {
    const view = allocate(device, storage.capacity.particles);
    const own = {
      view_origin: createUniform(device, 'origin', 16),
      view_positions: view.positions,
      view_velocities: view.velocities,
      view_materials: view.materials,
      view_ids: view.ids,
      view_pressures: view.pressures,
      draw_arguments: view.drawArguments,
    };
    device.queue.writeBuffer(own.view_origin, 0, Float32Array.from(scene.origin));
    const bind = (buffers: Record<string, GPUBuffer>): Stage => {
      const stages = [
        bindStage('clear view', clear, own, 1),
        bindStage('view', fill, { ...buffers, ...own }, view.capacity / THREADS),
      ];
      return { label: 'view', record: (pass) => stages.forEach((stage) => stage.record(pass)) };
    };
    engine.extend({ after: 'frame', bind, destroy: () => Object.values(own).forEach((buffer) => buffer.destroy()) });
    return view;
  });
}
