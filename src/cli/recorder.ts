import { join } from 'node:path';
import { withColorBar } from '../appearance/color-bar.ts';
import { hasColor } from '../appearance/colors.ts';
import { colorFieldNamed, grownRange, legendOf, type ColorField, type FieldValues } from '../appearance/fields.ts';
import { pictureSize } from '../appearance/framing.ts';
import type { Picture } from '../appearance/picture.ts';
import type { Frame } from '../io/write/frame.ts';
import type { Mesh } from '../io/write/mesh.ts';
import { colliderRow, gaugeRow, probeRow, statsRow } from '../io/write/readings.ts';
import { DEFAULT_FIELDS, FIELD_NAMES, partsOf } from '../mpm/attributes.ts';
import { allFinished } from '../node/all-finished.ts';
import { onThisThread } from '../node/output/jobs.ts';
import { Log } from '../node/output/log.ts';
import { LOGS, type LogName } from '../node/output/names.ts';
import { MOST_THREADS, Threads } from '../node/output/threads.ts';
import type { Prepared, SavedFiles, Writer } from '../node/output/writer.ts';
import { WRITERS } from '../node/output/writers.ts';
import { createCpuRenderer, type CpuRenderer } from '../render/cpu/renderer.ts';
import { tintByValue } from '../render/cpu/tints.ts';
import { createOffscreenRenderer, type OffscreenRenderer } from '../render/gpu/offscreen.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { Simulation } from '../simulation/gpu.ts';
import type {
  ColliderState,
  Energy,
  GaugeReading,
  ParticleField,
  Particles,
  ProbeReading,
  Simulator,
  Stats,
} from '../simulation/simulator.ts';
import type { Meshes } from './meshes.ts';
import { carriedBy, MESH_FORMATS, PICTURE_FORMATS, surfaceMaterials, type Output } from './output.ts';
import type { Stepper } from './stepper.ts';

/** A frame with fewer particles, and fewer pixels, is encoded sooner than a thread would start. */
export const HEAVY = { particles: 2 ** 15, pixels: 2 ** 17 };
/** A run that draws in 2D with no GPU starts a thread for that once it has this many pictures, and lets this many wait. */
const [PICTURES_BEFORE_THREAD, WAITING_PICTURES] = [4, 4];
/** In the frames that wait to be written. That is about 400 MB. */
const MOST_WAITING_PARTICLES = 2 ** 23;

/** A frame as it was read back, which stays valid while the simulation moves on. */
export interface Capture {
  number: number;
  stats: Stats;
  colliders: ColliderState[];
  probes: ProbeReading[];
  gauges: GaugeReading[];
  energy: Energy;
  /** Of the same moment, but it arrives while the next frame is simulated. */
  content?: Promise<Content>;
  /** Of every frame, written or not, so that a vertex stays where it lost its particles. */
  skins: Promise<Mesh[]>;
  /** What its picture is coloured by. */
  coloring?: { field: FieldValues; range: [number, number] };
}

/** The picture is there if the GPU drew it. */
type Content = [
  picture: Picture | undefined,
  particles: Particles<ParticleField> | undefined,
  surfaces: Mesh[],
  skins: Mesh[],
];

/** A frame on its way to the disk. */
export interface PendingFrame extends Required<Prepared> {
  /** How many frames like it may still be unwritten when the next is captured. */
  backlog: number;
}

/** Writes the frames and the logs of a run, going on from the `saved` ones. */
export class Recorder {
  private readonly writers: Writer[];
  private readonly logs: Partial<Record<LogName, Log>> = {};
  private readonly fields: Exclude<ParticleField, 'attributes'>[];
  /** The scene's attributes that files get. */
  private readonly attributes: string[];
  private readonly threads = new Threads();
  /** How many formats need each. */
  private readonly wants: { pictures: number; particles: number; meshes: number };
  private readonly colorField: ColorField | undefined;
  private cpuRenderer: CpuRenderer | undefined;
  private gpuRenderer: OffscreenRenderer | undefined;
  private gpuPixels = 0;

  constructor(
    private readonly scene: ResolvedScene,
    folder: string,
    private readonly output: Output,
    private readonly saved: SavedFiles,
    private readonly meshes: Meshes,
    public colorRange?: number[],
  ) {
    const { format, fields, every, color, origin, particles = true } = output;
    const wanted = ['id', 'position', ...fields];
    this.fields = (Object.keys(FIELD_NAMES) as Recorder['fields']).filter((field) =>
      wanted.includes(FIELD_NAMES[field]),
    );
    this.attributes = scene.attributes.map(({ name }) => name).filter((name) => fields.includes(name));
    const surfaces = surfaceMaterials(scene, output);
    // A stage shows each material once.
    const points = scene.present.filter((material) => particles && !surfaces.includes(material));
    const holdsParticles = (name: string): boolean =>
      name === 'usd' ? points.length > 0 : particles && name !== 'none';
    this.wants = {
      pictures: format.filter((name) => PICTURE_FORMATS.includes(name)).length,
      particles: format.filter((name) => holdsParticles(name) && !PICTURE_FORMATS.includes(name)).length,
      meshes: format.filter((name) => output.surface && MESH_FORMATS.includes(name)).length,
    };
    this.colorField = color && this.wants.pictures > 0 ? colorFieldNamed(scene, color, '--color') : undefined;
    for (const name of LOGS) {
      const file = `${name}.csv` as const;
      const items = name === 'gauges' ? scene.input.gauges : name === 'stats' ? [name] : scene[name];
      if (items?.length) this.logs[name] = new Log(join(folder, file), saved[file]);
    }
    const primvars = this.fields
      .filter((field) => !DEFAULT_FIELDS.some((each) => each === field))
      .map((field): [string, number] => [FIELD_NAMES[field], partsOf(field, 3).length]);
    const contents = { points, fields: primvars, attributes: this.attributes, surfaces, skins: meshes.skins };
    const options = { folder, scene, view: output.bounds, every, saved, particles, contents, origin };
    this.writers = format.flatMap((name) => (name === 'none' ? [] : WRITERS[name](options)));
  }

  async begin(): Promise<void> {
    await allFinished([...Object.values(this.logs), ...this.writers].map((file) => file.begin?.()));
  }

  async capture(simulator: Simulator, stepper: Stepper, number: number): Promise<Capture> {
    // The stats come after what submits work, so that the next step knows the latest survey.
    const [probes, gauges, energy, stats, colliders] = await Promise.all([
      simulator.probes(),
      simulator.gauges(),
      simulator.energy(),
      simulator.stats(),
      stepper.colliders(),
    ]);
    const skins = this.meshes.readSkins();
    skins.catch(() => {});
    const capture: Capture = { number, stats, colliders, probes, gauges, energy, skins };
    if (this.writers.length === 0 || number % this.output.every !== 0) return capture;
    if (this.wants.pictures && simulator instanceof Simulation && !this.gpuRenderer) {
      const { bounds, size } = this.output;
      const { width, height } = pictureSize(bounds, this.scene.dim, size, this.scene.up);
      this.gpuRenderer = await createOffscreenRenderer(simulator, { width, height }, bounds);
      this.gpuPixels = width * height;
    }
    const { gpuRenderer, wants, colorField } = this;
    const drawsColors = wants.pictures > 0 && !gpuRenderer && hasColor(this.scene.attributes);
    const carries = drawsColors || (wants.particles > 0 && this.attributes.length > 0);
    const fields = [
      ...this.fields,
      ...(carries ? ['attributes' as const] : []),
      ...(colorField ? [colorField.source] : []),
    ];
    const reading = this.readsParticles ? simulator.read({ fields }) : undefined;
    // The GPU must draw before the next step, so that waits for the values.
    if (colorField) capture.coloring = this.coloringOf((await reading)!);
    const content = Promise.all([
      gpuRenderer?.draw(capture.coloring),
      reading,
      this.wants.meshes ? this.meshes.readSurfaces() : [],
      skins,
    ]);
    // A failure is reported by `commit`, in its turn.
    content.catch(() => {});
    return { ...capture, content };
  }

  /** Starts to encode a frame, which takes its particles over. Nothing shows in the run's files before `commit`. */
  prepare(capture: Capture): PendingFrame {
    const count = this.readsParticles || this.wants.meshes ? capture.stats.particles : 0;
    const draws =
      this.scene.dim === 2 && this.cpuRenderer && capture.number >= PICTURES_BEFORE_THREAD * this.output.every;
    const pixels = draws ? this.output.size ** 2 / 2 : this.gpuPixels;
    const heavy = this.writers.length > 0 && (count >= HEAVY.particles || pixels >= HEAVY.pixels);
    const waiting = Math.max(MOST_THREADS, draws ? WAITING_PICTURES : 0);
    const started = (async () => (capture.content ? this.encode(capture, await capture.content, heavy) : []))();
    const ended = started.then(
      (files) => Promise.allSettled(files),
      () => [],
    );
    return {
      backlog: heavy ? Math.min(waiting, Math.floor(MOST_WAITING_PARTICLES / count)) : 0,
      commit: async () => {
        const files = await allFinished(await started);
        await this.log(capture);
        await allFinished(files.map((file) => file!.commit()));
      },
      discard: async () => {
        await Promise.allSettled((await ended).map((file) => file.status === 'fulfilled' && file.value.discard?.()));
      },
    };
  }

  /** Makes every file whole on the disk, and gives what it takes to go on with them. */
  async save(): Promise<SavedFiles> {
    const logs = Object.entries(this.logs).map(async ([name, log]) => ({ [`${name}.csv`]: await log.save() }));
    const states = await allFinished<object | void>([...logs, ...this.writers.map((writer) => writer.save?.())]);
    return Object.assign({}, this.saved, ...states);
  }

  async close(): Promise<void> {
    this.gpuRenderer?.destroy();
    this.meshes.destroy();
    await this.threads.close();
  }

  private get readsParticles(): boolean {
    return (
      this.wants.particles > 0 || (this.wants.pictures > 0 && (!this.gpuRenderer || this.colorField !== undefined))
    );
  }

  private coloringOf(particles: Particles<ParticleField>): Capture['coloring'] {
    const values = this.colorField!.valuesOf(particles);
    this.colorRange = this.output.range ?? grownRange(values, this.colorRange);
    const [low, high] = this.colorRange ?? [0, 1];
    return { field: { ids: particles.ids, values }, range: [low, high] };
  }

  private async log({ number, stats, colliders, probes, gauges, energy }: Capture): Promise<void> {
    const when = { frame: number, time: stats.time };
    await this.logs.stats!.add([{ frame: number, ...statsRow(stats, energy) }]);
    await this.logs.colliders?.add(colliders.map((collider) => ({ ...when, ...colliderRow(collider) })));
    await this.logs.probes?.add(probes.map((probe) => ({ ...when, ...probeRow(probe) })));
    await this.logs.gauges?.add(gauges.map((gauge) => ({ ...when, ...gaugeRow(gauge) })));
  }

  private encode(
    { number, colliders, stats, coloring }: Capture,
    [drawn, particles, surfaces, skins]: Content,
    heavy: boolean,
  ): Promise<Prepared>[] {
    const { fields, wants } = this;
    const frame = (more: ParticleField[] = []): Frame => {
      const { count, ids, positions } = particles!;
      const chosen = Object.fromEntries([...fields, ...more].map((field) => [field, particles![field]]));
      return {
        dim: this.scene.dim,
        particles: { count, ids, positions, ...chosen },
        carried: carriedBy(this.scene, this.output, particles!.attributes),
      };
    };
    const run = heavy ? this.threads.run : onThisThread;
    const drawOnCpu = (): Picture | Promise<Picture> => {
      this.cpuRenderer ??= createCpuRenderer(this.scene, this.output.size, this.output.bounds);
      const tints = coloring && tintByValue(coloring.field.values, coloring.range);
      return this.cpuRenderer(particles!, colliders, {
        time: stats.time,
        tints,
        drawPlane: (...args) => run('draw2d', args),
      });
    };
    const labelled = (plain: Picture): Picture =>
      coloring ? withColorBar(plain, legendOf(this.colorField!, coloring.range)) : plain;
    let made: Promise<Picture> | undefined;
    const picture = (): Promise<Picture> => (made ??= Promise.resolve(drawn ?? drawOnCpu()).then(labelled));
    const isSpare = wants.particles === 1 && (drawn || wants.pictures === 0);
    const spare = isSpare && particles ? fields.map((field) => particles[field].buffer as ArrayBuffer) : [];
    return this.writers.map((writer) =>
      writer.prepare({ number, frame, surfaces, skins, colliders, picture, run, spare }),
    );
  }
}
