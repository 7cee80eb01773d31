import { SiltError } from '../errors.ts';

export function encodePass(device: GPUDevice, record: (pass: GPUComputePassEncoder) => void): GPUCommandBuffer {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  record(pass);
  pass.end();
  return encoder.finish();
}

/** Records one compute pass and submits it, without waiting. */
export function submitPass(device: GPUDevice, record: (pass: GPUComputePassEncoder) => void): void {
  device.queue.submit([encodePass(device, record)]);
}

/**
 * Runs `work` and rejects on a WebGPU error in it, which would otherwise only be logged.
 * `work` must make its WebGPU calls before it first awaits: error scopes are a stack that the whole device shares.
 */
export async function checked<T>(device: GPUDevice, work: () => T | Promise<T>): Promise<T> {
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const started = (async () => work())();
  const errors = Promise.all([device.popErrorScope(), device.popErrorScope()]);
  const [[memory, validation]] = await Promise.all([errors, Promise.allSettled([started])]);
  if (memory) throw new SiltError('out-of-memory', `The GPU is out of memory: ${memory.message}`);
  if (validation) throw new SiltError('gpu-validation', `WebGPU refused a command: ${validation.message}`);
  return started;
}
