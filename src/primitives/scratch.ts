import { SiltError } from '../errors.ts';
import { createStorage, createUniform, maxStorageBytes } from '../gpu/buffers.ts';
import { RecentlyUsed } from './recent.ts';

const GROWTH = 1.5;
const UNIFORMS_KEPT = 1024;

/**
 * The buffers that a primitive needs besides the caller's. None is destroyed before `destroy`, since there is no way
 * to know whether a pass that was recorded with it has been submitted.
 */
export class Scratch {
  private readonly current = new Map<string, GPUBuffer>();
  private readonly outgrown: GPUBuffer[] = [];
  // One that drops out lives on in the bind groups that use it, and goes with them.
  private readonly uniforms = new RecentlyUsed<GPUBuffer>(UNIFORMS_KEPT);
  private destroyed = false;

  constructor(
    readonly device: GPUDevice,
    private readonly owner: string,
  ) {}

  get byteLength(): number {
    return [...this.current.values(), ...this.outgrown].reduce((sum, buffer) => sum + buffer.size, 0);
  }

  /** For a binding that a call does not use. */
  get unused(): GPUBuffer {
    return this.storage('unused', 4);
  }

  /** The buffer of this name, replaced by a zeroed one if it holds fewer than `bytes`. */
  storage(name: string, bytes: number): GPUBuffer {
    this.assertAlive();
    const old = this.current.get(name);
    if (old && old.size >= bytes) return old;
    if (old) this.outgrown.push(old);
    const roomy = Math.min((old?.size ?? 0) * GROWTH, maxStorageBytes(this.device));
    const buffer = createStorage(this.device, `${this.owner} ${name}`, Math.max(bytes, 4 * Math.floor(roomy / 4)));
    this.current.set(name, buffer);
    return buffer;
  }

  /** Never written again, so that calls which wait for one submit each see their own values. */
  uniform(contents: ArrayBuffer): GPUBuffer {
    this.assertAlive();
    return this.uniforms.get(new Uint32Array(contents).join(), () => {
      const buffer = createUniform(this.device, `${this.owner} parameters`, 16 * Math.ceil(contents.byteLength / 16));
      this.device.queue.writeBuffer(buffer, 0, contents);
      return buffer;
    });
  }

  assertAlive(): void {
    if (this.destroyed) throw new SiltError('destroyed', `This ${this.owner} has been destroyed.`);
  }

  destroy(): void {
    this.destroyed = true;
    for (const buffer of [...this.current.values(), ...this.outgrown, ...this.uniforms.values()]) buffer.destroy();
    this.current.clear();
    this.outgrown.length = 0;
  }
}
