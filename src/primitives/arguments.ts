import { show, SiltError } from '../errors.ts';
import { asBinding, maxStorageBytes, Usage, type BufferLike } from '../gpu/buffers.ts';

export type Range = Required<GPUBufferBinding>;

export function invalid(message: string): SiltError {
  return new SiltError('invalid-argument', message);
}

export function checkInteger(name: string, value: number, min = 0, max = 2 ** 32 - 1): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw invalid(`"${name}" must be a whole number from ${min} to ${max}, not ${show(value)}.`);
}

export function checkArray(name: string, array: unknown, ...types: { name: string }[]): void {
  // By its tag, since `instanceof` fails on an array from another frame or realm.
  const tag = Object.prototype.toString.call(array).slice(8, -1);
  const names = types.map((type) => type.name);
  if (!names.includes(tag)) throw invalid(`"${name}" must be a ${names.join(' or ')}, not ${tag}.`);
}

export function checkBindable(device: GPUDevice, name: string, bytes: number): void {
  const limit = maxStorageBytes(device);
  if (bytes <= limit) return;
  throw new SiltError(
    'limit-exceeded',
    `"${name}" needs ${bytes} bytes, but this device binds at most ${limit}. ` +
      'Request it with a higher maxStorageBufferBindingSize and maxBufferSize.',
  );
}

function describe(name: string, buffer: GPUBuffer): string {
  return buffer.label ? `"${name}" (buffer "${buffer.label}")` : `"${name}"`;
}

/** The first `bytes` of `source`, after checking that a kernel can bind them. */
export function storageRange(
  device: GPUDevice,
  name: string,
  source: BufferLike,
  bytes: number,
  alignment = device.limits.minStorageBufferOffsetAlignment,
): Range {
  const binding = typeof source === 'object' && source !== null ? asBinding(source) : undefined;
  if (typeof binding?.buffer?.usage !== 'number') throw invalid(`"${name}" must be a GPUBuffer or a GPUBufferBinding.`);
  const { buffer, offset, size } = binding;
  const subject = describe(name, buffer);
  if (!(buffer.usage & Usage.STORAGE)) throw invalid(`${subject} lacks the usage GPUBufferUsage.STORAGE.`);
  if (offset < 0 || offset % alignment !== 0) {
    throw invalid(`${subject} starts at byte ${offset}, but this device binds only at multiples of ${alignment}.`);
  }
  if (!(size >= 0 && offset + size <= buffer.size)) {
    throw invalid(`${subject} reaches past the end of its buffer, which holds ${buffer.size} bytes.`);
  }
  checkBindable(device, name, bytes);
  if (size < bytes) throw invalid(`${subject} is too small: it holds ${size} bytes and needs ${bytes}.`);
  return { buffer, offset, size: bytes };
}

/** The same, for a buffer that a call may leave out. */
export function optionalRange(
  device: GPUDevice,
  name: string,
  source: BufferLike | undefined,
  bytes: number,
): Range | undefined {
  return source === undefined ? undefined : storageRange(device, name, source, bytes);
}

/** For one u32 at any multiple of 4 bytes, such as a count among draw arguments: the least binding that ends with it. */
export function wordRange(device: GPUDevice, name: string, source?: BufferLike): Range | undefined {
  if (source === undefined) return undefined;
  const { buffer, offset } = storageRange(device, name, source, 4, 4);
  const before = offset % device.limits.minStorageBufferOffsetAlignment;
  return { buffer, offset: offset - before, size: before + 4 };
}

export function checkApart(ranges: Record<string, Range | undefined>): void {
  const used = Object.entries(ranges).filter((entry): entry is [string, Range] => Boolean(entry[1]?.size));
  used.forEach(([name, a], index) => {
    for (const [otherName, b] of used.slice(0, index)) {
      if (a.buffer === b.buffer && a.offset < b.offset + b.size && b.offset < a.offset + a.size) {
        throw invalid(`${describe(name, a.buffer)} overlaps "${otherName}". Give each its own buffer or range.`);
      }
    }
  });
}
