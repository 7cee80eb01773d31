import { join } from 'node:path';
import { pictureSize } from '../appearance/framing.ts';
import type { Picture } from '../appearance/picture.ts';
import type { Frame } from '../io/write/frame.ts';
import { colliderRow, probeRow } from '../io/write/readings.ts';
import { FIELD_NAMES } from '../mpm/attributes.ts';
import { Log } from '../node/output/log.ts';
import { LOGS, WRITERS, type LogName, type SavedFiles, type Writer } from '../node/output/writers.ts';
import { createCpuRenderer, type CpuRenderer } from '../render/cpu/renderer.ts';
import { createOffscreenRenderer, type OffscreenRenderer } from '../render/gpu/offscreen.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { Simulation } from '../simulation/gpu.ts';
import type {
  ColliderState,
  ParticleField,
  Particles,
  ProbeReading,
  Simulator,
  Stats,
} from '../simulation/simulator.ts';
import type { Output } from './output.ts';
import type { Stepper } from './stepper.ts';

const PICTURE_FORMATS = ['gif', 'mp4', 'png'];

/** A frame as it was read back, which stays valid while the simulation moves on. */
export interface Capture {
  number: number;
  stats: Stats;
  colliders: ColliderState[];
  probes: ProbeReading[];
  particles?: Particles<ParticleField>;
  /** If the GPU drew it. */
  picture?: Picture;
}

/** Writes the frames and the logs of a run, going on from the `saved` ones. */
export class Recorder {
  private readonly writers: Writer[];
  private readonly logs: Partial<Record<LogName, Log>> = {};
  private readonly fields: ParticleField[];
  private readonly wants: { pictures: boolean; particles: boolean };
  private cpuRenderer: CpuRenderer | undefined;
  private gpuRenderer: OffscreenRenderer | undefined;

  constructor(
    private readonly scene: ResolvedScene,
    folder: string,
    private readonly output: Output,
    private readonly saved: SavedFiles,
  ) {
    const { format, fields, every } = output;
    const wanted = ['id', 'position', ...fields];
    this.fields = (Object.keys(FIELD_NAMES) as ParticleField[]).filter((field) => wanted.includes(FIELD_NAMES[field]));
    this.wants = {
      pictures: format.some((name) => PICTURE_FORMATS.includes(name)),
      particles: format.some((name) => name !== 'none' && !PICTURE_FORMATS.includes(name)),
    };
    for (const name of LOGS) {
      const file = `${name}.csv` as const;
      if (name === 'stats' || scene[name].length > 0) this.logs[name] = new Log(join(folder, file), saved[file]);
    }
    const series = { folder, fps: scene.fps, every, saved };
    this.writers = format.flatMap((name) => (name === 'none' ? [] : WRITERS[name](series)));
  }

  async begin(): Promise<void> {
    await allFinished([...Object.values(this.logs), ...this.writers].map((file) => file.begin?.()));
  }

  async capture(simulator: Simulator, stepper: Stepper, number: number): Promise<Capture> {
    const [stats, colliders, probes] = await Promise.all([simulator.stats(), stepper.colliders(), simulator.probes()]);
    const capture: Capture = { number, stats, colliders, probes };
    if (this.writers.length === 0 || number % this.output.every !== 0) return capture;
    if (this.wants.pictures && simulator instanceof Simulation) {
      const { bounds, size } = this.output;
      this.gpuRenderer ??= await createOffscreenRenderer(simulator, pictureSize(bounds, this.scene.dim, size), bounds);
      capture.picture = await this.gpuRenderer.draw();
    }
    if (this.wants.particles || !capture.picture) capture.particles = await simulator.read({ fields: this.fields });
    return capture;
  }

  async write({ number, stats, colliders, probes, particles, picture: drawn }: Capture): Promise<void> {
    const when = { frame: number, time: stats.time };
    await this.logs.stats!.add([{ frame: number, ...stats }]);
    await this.logs.colliders?.add(colliders.map((collider) => ({ ...when, ...colliderRow(collider) })));
    await this.logs.probes?.add(probes.map((probe) => ({ ...when, ...probeRow(probe) })));
    if (!particles && !drawn) return;
    const frame = (): Frame => {
      const { count, ids, positions } = particles!;
      const chosen = Object.fromEntries(this.fields.map((field) => [field, particles![field]]));
      return { dim: this.scene.dim, particles: { count, ids, positions, ...chosen } };
    };
    const picture = (): Picture => {
      if (drawn) return drawn;
      this.cpuRenderer ??= createCpuRenderer(this.scene, this.output.size, this.output.bounds);
      return (drawn = this.cpuRenderer(particles!, colliders));
    };
    await allFinished(this.writers.map((writer) => writer.write({ number, frame, picture })));
  }

  /** Makes every file whole on the disk, and gives what it takes to go on with them. */
  async save(): Promise<SavedFiles> {
    const logs = Object.entries(this.logs).map(async ([name, log]) => ({ [`${name}.csv`]: await log.save() }));
    const states = await allFinished<object | void>([...logs, ...this.writers.map((writer) => writer.save?.())]);
    return Object.assign({}, this.saved, ...states);
  }

  destroy(): void {
    this.gpuRenderer?.destroy();
  }
}

/** Like `Promise.all`, but one failure does not leave the other tasks running unwatched. */
export async function allFinished<Result>(tasks: (Promise<Result> | undefined)[]): Promise<(Result | undefined)[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
