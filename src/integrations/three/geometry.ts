// three has no public way to take a GPUBuffer, so this file alone reaches into its backend.
import {
  BufferAttribute,
  BufferGeometry,
  IndirectStorageBufferAttribute,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type WebGPURenderer,
} from 'three/webgpu';
import type { ParticleView } from '../../backends/gpu/view.ts';
import { SiltError } from '../../errors.ts';
import type { UserAttribute } from '../../scene/attributes.ts';
import type { SurfaceBuffers } from '../../surface/gpu/storage.ts';

interface Backend {
  device?: GPUDevice;
  get(attribute: BufferAttribute): { buffer: Pick<GPUBuffer, 'destroy'> };
}

const SQUARE = [-1, -1, 0, 1, -1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 1, 0];

/** The most numbers that WebGPU has a vertex format for. */
const WIDEST = 4;

const drawable = (attributes: readonly UserAttribute[]): [name: string, width: number][] =>
  attributes.flatMap(({ name, defaults: { length } }) => (length <= WIDEST ? [[name, length]] : []));

const backendOf = (renderer: WebGPURenderer): Backend => renderer.backend as unknown as Backend;

export async function checkRenderer(renderer: WebGPURenderer, device: GPUDevice): Promise<void> {
  await renderer?.init?.();
  if (renderer?.backend && backendOf(renderer).device === device) return;
  const advice = 'Make it with new WebGPURenderer({ device }), from three/webgpu.';
  throw new SiltError('invalid-argument', `The renderer is not on the simulation's GPUDevice. ${advice}`);
}

type Lend = <Attribute extends BufferAttribute>(attribute: Attribute, buffer: GPUBuffer) => Attribute;

/** Makes attributes of `geometry` read buffers that stay Silt's. */
export function lender(renderer: WebGPURenderer, geometry: BufferGeometry): Lend {
  return (attribute, buffer) => {
    backendOf(renderer).get(attribute).buffer = buffer;
    // Runs before three's own listener, which would destroy a buffer that the simulation still writes to.
    geometry.addEventListener('dispose', () => (backendOf(renderer).get(attribute).buffer = { destroy() {} }));
    return attribute;
  };
}

/** A square for each live particle, whose instanced attributes are the view's own buffers. */
export function particleGeometry(
  renderer: WebGPURenderer,
  view: ParticleView,
  attributes: readonly UserAttribute[],
): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  const lend = lender(renderer, geometry);
  for (const [name, width] of drawable(attributes)) {
    geometry.setAttribute(
      name,
      lend(new InstancedBufferAttribute(new Float32Array(width), width), view.attributes[name]),
    );
  }
  const columns = {
    particlePosition: [view.positions, new Float32Array(4)],
    particleVelocity: [view.velocities, new Float32Array(4)],
    particleMaterial: [view.materials, new Uint32Array(1)],
    particleId: [view.ids, new Uint32Array(1)],
    particlePressure: [view.pressures, new Float32Array(1)],
  } as const;
  for (const [name, [buffer, item]] of Object.entries(columns)) {
    geometry.setAttribute(name, lend(new InstancedBufferAttribute(item, item.length), buffer));
  }
  geometry.setAttribute('position', new BufferAttribute(Float32Array.from(SQUARE), 3));
  geometry.setIndirect(lend(new IndirectStorageBufferAttribute(new Uint32Array(4), 4), view.drawArguments));
  // Only so that three makes the draw call; the count comes from the GPU.
  geometry.instanceCount = 1;
  return geometry;
}

/** Indexed triangles in the surface's own buffers. three gets one triangle's worth of numbers; the count comes from the GPU. */
export function surfaceGeometry(
  renderer: WebGPURenderer,
  buffers: SurfaceBuffers,
  attributes: readonly UserAttribute[],
): BufferGeometry {
  const geometry = new BufferGeometry();
  const lend = lender(renderer, geometry);
  for (const [name, width] of drawable(attributes)) {
    // three takes vertex colours to be linear.
    const buffer = name === 'color' ? buffers.linearColors! : buffers.attributes[name];
    geometry.setAttribute(name, lend(new BufferAttribute(new Float32Array(3 * width), width), buffer));
  }
  const vectors = { position: buffers.positions, normal: buffers.normals, velocity: buffers.velocities };
  for (const [name, buffer] of Object.entries(vectors)) {
    geometry.setAttribute(name, lend(new BufferAttribute(new Float32Array(9), 3), buffer));
  }
  geometry.setAttribute('surfaceMaterial', lend(new BufferAttribute(new Uint32Array(3), 1), buffers.materials));
  geometry.setIndex(lend(new BufferAttribute(new Uint32Array(3), 1), buffers.indices));
  geometry.setIndirect(lend(new IndirectStorageBufferAttribute(new Uint32Array(5), 5), buffers.drawArguments));
  return geometry;
}
