import { encodePass } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { Schedule } from '../../mpm/schedule.ts';
import { recordAll } from './stages.ts';

/** The GPU starts on one submit while the next is encoded, and no submit runs long enough to wake a watchdog. */
const SUBSTEPS_PER_SUBMIT = 8;
const PARTICLE_SUBSTEPS_PER_SUBMIT = 5e7;
/** A longer frame gains nothing from being encoded early, and its commands would take up memory. */
const MOST_SUBSTEPS_AHEAD = 256;

/** All that the commands of a stepped frame depend on. Its timing is in the uniforms. */
interface Work {
  parts: Stage[][];
  schedule: Schedule;
  uniforms: GPUBindGroup;
  particles: number;
}

/**
 * Submits the frames of `step`. A small scene takes the host as long to encode as the GPU to run, and most frames have
 * the same dispatches as the last, so the next frame's are encoded while the GPU works on this one.
 */
export class FrameEncoder {
  private last?: Work;
  private repeats = false;
  private ahead?: GPUCommandBuffer[];

  constructor(private readonly device: GPUDevice) {}

  submit(work: Work): void {
    const before = this.last?.parts;
    this.repeats = work.parts.length === before?.length && work.parts.every((part, at) => part === before[at]);
    const ahead = this.repeats && this.ahead;
    [this.last, this.ahead] = [work, undefined];
    for (const command of ahead || this.encode()) this.device.queue.submit([command]);
  }

  /** Call it once all that the frame waits for has been submitted. */
  encodeAhead(): void {
    const substeps = this.last!.schedule.intervals.reduce((total, { substeps }) => total + substeps, 0);
    if (this.repeats && substeps <= MOST_SUBSTEPS_AHEAD) this.ahead = [...this.encode()];
  }

  private *encode(): Generator<GPUCommandBuffer> {
    const { parts, schedule, uniforms, particles } = this.last!;
    const substeps = Math.min(SUBSTEPS_PER_SUBMIT, PARTICLE_SUBSTEPS_PER_SUBMIT / particles);
    const together = Math.max(Math.round(substeps / (schedule.intervals.at(-1)?.substeps ?? 1)), 1);
    // The first submit is short, so that the GPU does not wait for it.
    for (let first = 0, end = 3; first < parts.length; first = end, end += together) {
      yield encodePass(this.device, (pass) => recordAll(pass, uniforms, parts.slice(first, end)));
    }
  }
}
