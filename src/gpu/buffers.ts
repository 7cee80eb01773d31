/** `GPUBufferUsage`, which Node does not have as a global. The values are fixed by the WebGPU specification. */
export const Usage = {
  MAP_READ: 0x1,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  INDEX: 0x10,
  VERTEX: 0x20,
  UNIFORM: 0x40,
  STORAGE: 0x80,
  INDIRECT: 0x100,
  QUERY_RESOLVE: 0x200,
} as const;

const MAP_MODE_READ = 0x1;

/** A whole buffer, or a range of one. */
export type BufferLike = GPUBuffer | GPUBufferBinding;

export function asBinding(source: BufferLike): Required<GPUBufferBinding> {
  const { buffer, offset = 0, size }: GPUBufferBinding = 'buffer' in source ? source : { buffer: source };
  return { buffer, offset, size: size ?? buffer.size - offset };
}

/** The most bytes that one storage buffer can hold and still be bound whole. */
export function maxStorageBytes(device: GPUDevice): number {
  return Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize);
}

export function createStorage(device: GPUDevice, label: string, bytes: number, extraUsage = 0): GPUBuffer {
  const usage = Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST | extraUsage;
  return device.createBuffer({ label, size: Math.max(bytes, 16), usage });
}

export function createUniform(device: GPUDevice, label: string, bytes: number): GPUBuffer {
  return device.createBuffer({ label, size: bytes, usage: Usage.UNIFORM | Usage.COPY_DST });
}

export function createStaging(device: GPUDevice, bytes: number): GPUBuffer {
  return device.createBuffer({ label: 'readback', size: bytes, usage: Usage.MAP_READ | Usage.COPY_DST });
}

export function totalBytes(sources: readonly BufferLike[]): number {
  return sources.reduce((total, source) => total + asBinding(source).size, 0);
}

/** A host may want to know of each wait for a readback. */
export const readbacks: { onWait?(readback: Promise<unknown>): void } = {};

/** The bytes of the sources, end to end, after all work submitted before this call. They last while it is mapped. */
export async function copyAndMap(
  device: GPUDevice,
  staging: GPUBuffer,
  sources: readonly BufferLike[],
): Promise<ArrayBuffer> {
  const encoder = device.createCommandEncoder();
  let total = 0;
  for (const { buffer, offset, size } of sources.map(asBinding)) {
    encoder.copyBufferToBuffer(buffer, offset, staging, total, size);
    total += size;
  }
  device.queue.submit([encoder.finish()]);
  const mapped = staging.mapAsync(MAP_MODE_READ, 0, total);
  readbacks.onWait?.(mapped);
  await mapped;
  return staging.getMappedRange(0, total);
}

/** A copy of each source's share of `bytes`. */
export function sliced(bytes: ArrayBuffer, sources: readonly BufferLike[]): ArrayBuffer[] {
  let end = 0;
  return sources.map((source) => bytes.slice(end, (end += asBinding(source).size)));
}

export async function readBuffers(device: GPUDevice, sources: readonly BufferLike[]): Promise<ArrayBuffer[]> {
  const staging = createStaging(device, totalBytes(sources));
  try {
    return sliced(await copyAndMap(device, staging, sources), sources);
  } finally {
    staging.destroy();
  }
}

export async function readBuffer(device: GPUDevice, source: BufferLike): Promise<ArrayBuffer> {
  return asBinding(source).size === 0 ? new ArrayBuffer(0) : (await readBuffers(device, [source]))[0];
}

export function uploadStorage(device: GPUDevice, label: string, bytes: ArrayBuffer): GPUBuffer {
  const buffer = createStorage(device, label, bytes.byteLength);
  write(device, buffer, 0, bytes);
  return buffer;
}

export function uploadUniform(device: GPUDevice, label: string, bytes: ArrayBuffer): GPUBuffer {
  const buffer = createUniform(device, label, bytes.byteLength);
  write(device, buffer, 0, bytes);
  return buffer;
}

/** For bytes of which there may be none, which Deno refuses. */
export function write(device: GPUDevice, buffer: GPUBuffer, offset: number, bytes: GPUAllowSharedBufferSource): void {
  if (bytes.byteLength > 0) device.queue.writeBuffer(buffer, offset, bytes);
}
