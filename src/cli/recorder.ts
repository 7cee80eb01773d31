import { SiltError } from '../errors.ts';
import { createPainter } from '../io/picture/painter.ts';
import type { Painter, Picture } from '../io/picture/picture.ts';
import { FIELD_NAMES } from '../io/write/frame.ts';
import { lift, type Bounds } from '../math/vectors.ts';
import { StatsTable } from '../node/output/folder.ts';
import { hasFfmpeg } from '../node/output/mp4.ts';
import { WRITERS, type Format, type Writer } from '../node/output/writers.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { ParticleField, Particles, Simulator, Stats } from '../scene/simulator.ts';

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
  private painter: Painter | undefined;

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
    this.table = new StatsTable(folder);
    this.writers = format.flatMap((name) => (name === 'none' ? [] : WRITERS[name]({ folder, fps: scene.fps, every })));
  }

  async capture(simulator: Simulator, number: number): Promise<Capture> {
    const written = this.writers.length > 0 && number % this.options.every === 0;
    const particles = written ? await simulator.read({ fields: this.fields }) : undefined;
    return { number, particles, stats: await simulator.stats() };
  }

  async write({ number, stats, particles }: Capture): Promise<void> {
    await this.table.add(number, stats);
    if (!particles) return;
    const { count, ids, positions } = particles;
    const chosen = Object.fromEntries(this.fields.map((field) => [field, particles[field]]));
    const frame = { dim: this.scene.dim, particles: { count, ids, positions, ...chosen } };
    let drawn: Picture | undefined;
    const picture = (): Picture => {
      this.painter ??= createPainter(this.scene, { size: this.options.size, view: this.view });
      return (drawn ??= this.painter(particles, stats.time));
    };
    await allFinished(this.writers.map((writer) => writer.write({ number, frame, picture })));
  }

  close(): Promise<void> {
    return allFinished(this.writers.map((writer) => writer.close?.()));
  }
}

/** Like `Promise.all`, but one failure does not leave the other tasks running unwatched. */
export async function allFinished(tasks: (Promise<void> | undefined)[]): Promise<void> {
  for (const result of await Promise.allSettled(tasks)) {
    if (result.status === 'rejected') throw result.reason;
  }
}
