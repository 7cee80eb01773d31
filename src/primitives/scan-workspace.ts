import { checkKind } from '../arguments.ts';
import { checkBindable, checkInteger } from './arguments.ts';
import { scratchBytes } from './scan-layout.ts';
import { Scratch } from './scratch.ts';
import { tuningFor } from './tuning.ts';

/** The scratch memory of scans. Any number of them may share one, in one pass too. It grows and never shrinks. */
export class PrefixSumWorkspace {
  /** @internal */
  readonly scratch: Scratch;
  private reserved = 0;

  private constructor(device: GPUDevice) {
    this.scratch = new Scratch(device, 'PrefixSumWorkspace');
  }

  /** A workspace with every level that a scan of `capacity` values needs. */
  static withCapacity(device: GPUDevice, capacity: number): PrefixSumWorkspace {
    checkKind('device', device, 'GPUDevice');
    const workspace = new PrefixSumWorkspace(device);
    workspace.reserve(capacity);
    return workspace;
  }

  /** The longest scan that it has been asked to hold. */
  get capacity(): number {
    return this.reserved;
  }

  /** The storage that it holds on the GPU. */
  get byteLength(): number {
    return this.scratch.byteLength;
  }

  /** Makes room for `capacity` values. Scans that are already recorded or bound stay valid. */
  reserve(capacity: number): void {
    const { device } = this.scratch;
    checkInteger('capacity', capacity);
    checkBindable(device, 'capacity', 4 * capacity);
    this.scratch.storage('levels', scratchBytes(capacity, tuningFor(device)));
    this.reserved = Math.max(this.reserved, capacity);
  }

  /** Frees its memory. Submit whatever has been recorded with it first. */
  destroy(): void {
    this.scratch.destroy();
  }
}
