import { encodePass } from '../gpu/submit.ts';
import { framePieces, recordStages, type FrameStages } from './frame.ts';

/** The GPU starts on one submit while the next is encoded, and no submit runs long enough to wake a watchdog. */
const SUBSTEPS_PER_SUBMIT = 8;
const PARTICLE_SUBSTEPS_PER_SUBMIT = 5e7;
/** A longer frame gains nothing from being encoded early, and its commands would take up memory. */
const MOST_SUBSTEPS_AHEAD = 256;

/** All that the commands of a stepped frame depend on. The rest of its plan is in the uniforms. */
export interface FrameWork {
  stages: FrameStages;
  /** The substeps of each run. */
  runs: readonly number[];
  /** Whether a run may have to be done again. */
  redoes: boolean;
  uniforms: GPUBindGroup;
  particles: number;
}

function isSame(work: FrameWork, other: FrameWork | undefined): boolean {
  return work.stages === other?.stages && work.redoes === other.redoes && work.runs.join() === other.runs.join();
}

/**
 * Submits the frames of `step`. A small scene takes the host as long to encode as the GPU to run, and most frames have
 * the same dispatches as the last, so the next frame's are encoded while the GPU works on this one.
 */
export class FrameCommands {
  private last?: FrameWork;
  private repeats = false;
  private ahead?: GPUCommandBuffer[];

  constructor(private readonly device: GPUDevice) {}

  submit(work: FrameWork): void {
    this.repeats = isSame(work, this.last);
    const commands = (this.repeats && this.ahead) || this.encode(work);
    [this.last, this.ahead] = [work, undefined];
    for (const command of commands) this.device.queue.submit([command]);
  }

  /** Call it once all that the frame waits for has been submitted. */
  encodeAhead(): void {
    if (!this.last || !this.repeats) return;
    const substeps = this.last.runs.reduce((total, run) => total + run, 0);
    if (substeps <= MOST_SUBSTEPS_AHEAD) this.ahead = [...this.encode(this.last)];
  }

  private *encode({ stages, runs, redoes, uniforms, particles }: FrameWork): Generator<GPUCommandBuffer> {
    const pieces = framePieces(stages, runs, redoes);
    const substeps = Math.min(SUBSTEPS_PER_SUBMIT, PARTICLE_SUBSTEPS_PER_SUBMIT / particles);
    const together = Math.max(Math.round(substeps / (runs.at(-1) ?? 1)), 1);
    // The first submit is short, so that the GPU does not wait for it.
    for (let first = 0, end = 2; first < pieces.length; first = end, end += together) {
      yield encodePass(this.device, (pass) => recordStages(pass, uniforms, ...pieces.slice(first, end)));
    }
  }
}
