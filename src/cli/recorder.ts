import { SiltError } from '../errors.ts';
import { createPainter } from '../io/picture/painter.ts';
import type { Painter, Picture } from '../io/picture/picture.ts';
import { FIELD_NAMES, type Frame } from '../io/write/frame.ts';
import { lift, type Bounds } from '../math/vectors.ts';
import { StatsTable } from '../node/output/folder.ts';
import { hasFfmpeg } from '../node/output/mp4.ts';
import { WRITERS, type Format, type Writer } from '../node/output/writers.ts';
import { Photographer } from '../render/photographer.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { ParticleField, Particles, Simulator, Stats } from '../scene/simulator.ts';
import { Simulation } from '../solver/simulation.ts';

const PICTURE_FORMATS = ['gif', 'mp4', 'png'];

export interface OutputOptions {
  format?: (Format | 'none')[];
  /** By the names that files give them. */
  fields?: string[];
  every: number;
  size: number;
  view?: number[];
}

/** A frame as it was read back, which stays valid while the simulation moves on. */
export interface Capture {
  number: number;
  stats: Stats;
  particles?: Particles<ParticleField>;
  /** If the GPU drew it. */
  picture?: Picture;
}

function boundsOf(view: number[], dim: number): Bounds {
  const [min, max] = [view.slice(0, dim), view.slice(dim)];
  if (max.length === dim && min.every((low, axis) => low < max[axis])) return { min: lift(min), max: lift(max) };
  const form = dim === 2 ? 'X0,Y0,X1,Y1' : 'X0,Y0,Z0,X1,Y1,Z1';
  throw new SiltError('invalid-argument', `--view of a ${dim}D scene is ${form}: the low corner, then the high one.`);
}

/** Writes the frames and the stats of a run. Making one checks the options, and touches no file. */
export class Recorder {
  private readonly writers: Writer[];
  private readonly table: StatsTable;
  private readonly fields: ParticleField[];
  private readonly view: Bounds | undefined;
  private readonly wants: { pictures: boolean; particles: boolean };
  private painter: Painter | undefined;
  private photographer: Photographer | undefined;

  constructor(
    private readonly scene: ResolvedScene,
    folder: string,
    private readonly options: OutputOptions,
  ) {
    const { format = ['gif'], fields = ['velocity', 'material'], every, view } = options;
    if (format.includes('mp4') && !hasFfmpeg()) {
      throw new SiltError('unsupported', '--format mp4 needs ffmpeg on the PATH. Install it, or use gif or png.');
    }
    const wanted = ['id', 'position', ...fields];
    this.fields = (Object.keys(FIELD_NAMES) as ParticleField[]).filter((field) => wanted.includes(FIELD_NAMES[field]));
    this.view = view && boundsOf(view, scene.dim);
    this.wants = {
      pictures: format.some((name) => PICTURE_FORMATS.includes(name)),
      particles: format.some((name) => name !== 'none' && !PICTURE_FORMATS.includes(name)),
    };
    this.table = new StatsTable(folder);
    this.writers = format.flatMap((name) => (name === 'none' ? [] : WRITERS[name]({ folder, fps: scene.fps, every })));
  }

  async capture(simulator: Simulator, number: number): Promise<Capture> {
    const capture: Capture = { number, stats: await simulator.stats() };
    if (this.writers.length === 0 || number % this.options.every !== 0) return capture;
    if (this.wants.pictures && simulator instanceof Simulation) {
      this.photographer ??= await Photographer.framing(simulator, this.options.size, this.view);
      capture.picture = await this.photographer.take();
    }
    if (this.wants.particles || !capture.picture) capture.particles = await simulator.read({ fields: this.fields });
    return capture;
  }

  async write({ number, stats, particles, picture: drawn }: Capture): Promise<void> {
    await this.table.add(number, stats);
    if (!particles && !drawn) return;
    const frame = (): Frame => {
      const { count, ids, positions } = particles!;
      const chosen = Object.fromEntries(this.fields.map((field) => [field, particles![field]]));
      return { dim: this.scene.dim, particles: { count, ids, positions, ...chosen } };
    };
    const picture = (): Picture => {
      if (drawn) return drawn;
      this.painter ??= createPainter(this.scene, { size: this.options.size, view: this.view });
      return (drawn = this.painter(particles!, stats.time));
    };
    await allFinished(this.writers.map((writer) => writer.write({ number, frame, picture })));
  }

  close(): Promise<void> {
    this.photographer?.destroy();
    return allFinished(this.writers.map((writer) => writer.close?.()));
  }
}

/** Like `Promise.all`, but one failure does not leave the other tasks running unwatched. */
export async function allFinished(tasks: (Promise<void> | undefined)[]): Promise<void> {
  for (const result of await Promise.allSettled(tasks)) {
    if (result.status === 'rejected') throw result.reason;
  }
}
