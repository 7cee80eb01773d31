import { createStorage, Usage } from '../../gpu/buffers.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import { checked } from '../../gpu/submit.ts';
import { mapNames } from '../../math/records.ts';
import { ATTRIBUTE_NAMES, ATTRIBUTES } from '../../mpm/attributes.ts';
import type { GpuBackend } from './backend.ts';
import { workgroupsFor } from './stages.ts';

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

export interface ViewOptions {
  /** Gives positions from `sim.origin`, which keeps them exact far from the world's own origin. */
  relative?: boolean;
}

export async function createView(backend: GpuBackend, _relative: boolean): Promise<ParticleView> {
  const { device, storage, solvers } = backend;
  const [clear, fill] = await Promise.all([
    solvers.compile('clear view', 'backends/gpu/view', { CLEARS: true }),
    solvers.compile('view', 'backends/gpu/view', { READS_PARTICLES: true }),
  ]);
  return checked(device, () => {
    const capacity = storage.capacity.particles;
    const names = ATTRIBUTE_NAMES.filter((name) => ATTRIBUTES[name].view);
    const columns = mapNames(names, (name) =>
      createStorage(device, name, 4 * ATTRIBUTES[name].view! * capacity, Usage.VERTEX),
    );
    const drawArguments = createStorage(device, 'draw arguments', 16, Usage.INDIRECT);
    device.queue.writeBuffer(drawArguments, 0, Uint32Array.of(VERTICES_PER_PARTICLE));
    const own = {
      ...Object.fromEntries(names.map((name) => [`view_${name}`, columns[name]])),
      draw_arguments: drawArguments,
    };
    backend.extend({
      stage: 'view',
      bind: (buffers) => [
        bindStage(clear(), own, 1),
        bindStage(fill(), { ...buffers, ...own }, workgroupsFor(storage).rows),
      ],
      destroy: () => Object.values(own).forEach((buffer) => buffer.destroy()),
    });
    return { capacity, ...columns, drawArguments };
  });
}
