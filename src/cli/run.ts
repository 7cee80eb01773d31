import { join } from 'node:path';
import { utf8 } from '../io/bytes.ts';
import { allFinished } from '../node/all-finished.ts';
import { writeWhole } from '../node/files.ts';
import type { OpenedScene } from '../node/load-scene.ts';
import { clearFolder, runFilesIn, writeVtkSeries } from '../node/output/folder.ts';
import type { FolderLock } from '../node/output/lock.ts';
import { CHECKPOINT, isClaimed, isVtkSeries, joinClaims, RECORD, type Claims } from '../node/output/names.ts';
import { VERSION } from '../node/package.ts';
import { overAllTime } from '../scene/events.ts';
import type { Scene } from '../scene/schema.ts';
import { solverChoice } from '../scene/solver.ts';
import { onSolver } from '../simulation/check.ts';
import { encodeCheckpoint } from '../simulation/checkpoint/encode.ts';
import type { SavedState } from '../simulation/checkpoint/version-1.ts';
import { CONSOLE } from '../simulation/observer.ts';
import type { Stats } from '../simulation/simulator.ts';
import type { AdapterReport, Backend } from './backend.ts';
import { failureOf, type Failure } from './exit.ts';
import { lastFrameOf } from './frames.ts';
import { Meshes, saveSkins } from './meshes.ts';
import { claimsOf, type Output } from './output.ts';
import { count, REPORT_VERSION, rounded } from './print.ts';
import { startProgress } from './progress.ts';
import { Recorder, type Capture, type PendingFrame } from './recorder.ts';
import { spelledOut } from './report.ts';
import { RUN_STATE, type RunState } from './run-state.ts';
import type { StopRequest } from './signals.ts';
import type { Start } from './start.ts';
import { createStepper, type Stepper } from './stepper.ts';
import { warningCounts, warningsIn } from './warnings.ts';

export interface RunSettings {
  strict?: boolean;
  checkpoint: boolean;
  /** Seconds of wall time. */
  checkpointEvery: number;
}

/** run.json. docs/cli.md describes the keys. */
export interface RunRecord extends Claims {
  version: number;
  silt: string;
  status: 'running' | 'done' | 'failed' | 'interrupted';
  error?: Failure;
  out: string;
  backend: Backend['kind'];
  adapter: AdapterReport | null;
  solver: string;
  solverReason: string;
  frames: number;
  resumedFrom: number | null;
  wallSeconds: number;
  stats: Stats;
  warnings: Record<string, number>;
  scene: Scene;
}

/** Takes a simulation from its start or its checkpoint to its last frame, and keeps its folder. */
export class Run {
  private readonly recorder: Recorder;
  private readonly folder: string;
  private readonly output: Output;
  private readonly resumedFrom: number | null;
  private readonly lastFrame: number;
  /** Whether the files that it finds are another run's. */
  private readonly afresh: boolean;
  private readonly earlierClaims: Claims;
  private readonly startedAt = performance.now();
  private checkpointedAt = this.startedAt;
  /** The last frame that is fully written, which `stats` are of. */
  private frame: number;
  private error: Failure | undefined;

  private constructor(
    private readonly scene: OpenedScene,
    private readonly backend: Backend,
    private readonly stepper: Stepper,
    meshes: Meshes,
    private readonly lock: FolderLock,
    { frame, output, files, reached, claims, colorRange }: Start,
    private readonly settings: RunSettings,
    private stats: Stats,
  ) {
    this.folder = lock.folder;
    this.recorder = new Recorder(overAllTime(scene), this.folder, output, files, meshes, colorRange);
    [this.output, this.frame] = [output, frame];
    [this.afresh, this.earlierClaims] = [reached === undefined, claims];
    // The logs and animations are cut back to the checkpoint, so a run that ended sooner would lose frames.
    this.lastFrame = Math.max(lastFrameOf(scene), frame, reached ?? 0);
    this.resumedFrom = frame < 0 ? null : frame;
  }

  static async create(
    scene: OpenedScene,
    backend: Backend,
    lock: FolderLock,
    start: Start,
    settings: RunSettings,
  ): Promise<Run> {
    const { simulator } = backend;
    if (start.snapshot) await simulator.restart(start.snapshot);
    // It is as large as the simulation.
    delete start.snapshot;
    const stepper = await createStepper(scene, simulator, start.rapier);
    const meshes = await Meshes.create(overAllTime(scene), simulator, start.output, start.skins);
    return new Run(scene, backend, stepper, meshes, lock, start, settings, await simulator.stats());
  }

  async complete(stop: StopRequest): Promise<RunRecord> {
    const from = this.resumedFrom === null ? '' : `, from frame ${count(this.resumedFrom)}`;
    console.error(`Simulating ${count(this.stats.particles)} particles on ${this.backend.description}${from}.`);
    if (this.lastFrame > lastFrameOf(this.scene)) {
      CONSOLE.warn(`this run has reached frame ${count(this.lastFrame)}, so it ends there and not sooner.`);
    }
    await this.prepareFolder();
    const fail = (error: unknown): void => void (this.error ??= failureOf(error));
    await this.recordFrames(stop).catch(fail);
    // A run that failed keeps the animations that it has made.
    await this.saveFiles().catch(fail);
    await this.recorder.close();
    this.stepper.destroy?.();
    const ending = this.frame < this.lastFrame ? 'interrupted' : 'done';
    return this.writeRecord(this.error ? 'failed' : ending).catch((error) => {
      fail(error);
      return this.record('failed');
    });
  }

  /** In an order that --resume can make sense of, wherever it is cut off. Its own frames stay until made again. */
  private async prepareFolder(): Promise<void> {
    const { folder, afresh } = this;
    await this.lock.claim();
    await clearFolder(folder, (name) => afresh && name === CHECKPOINT);
    // The old record goes last, or --resume could take the old frames for this run's.
    if (afresh) await clearFolder(folder, (name) => name !== RECORD && isClaimed(name, this.earlierClaims));
    await this.writeRecord('running');
    if ((await runFilesIn(folder)).files.some(isVtkSeries))
      await writeVtkSeries(folder, this.scene.fps, this.earlierClaims.meshes === true);
  }

  private async recordFrames(stop: StopRequest): Promise<void> {
    const { simulator } = this.backend;
    const { checkpoint, checkpointEvery } = this.settings;
    const step = (): Promise<void> => this.stepper.step(1 / this.scene.fps);
    await this.recorder.begin();
    if (this.resumedFrom !== null) {
      this.error = this.strictFailure(this.frame, this.stats);
      if (this.error || this.frame >= this.lastFrame) return;
      await step();
    }
    const progress = startProgress(this.resumedFrom ?? 0, this.lastFrame);
    // Each ends when its frame is written, and fails if that frame or an earlier one does.
    const unwritten: Promise<void>[] = [];
    try {
      for (let more = true, number = this.frame + 1; more; number++) {
        const capture = await this.recorder.capture(simulator, this.stepper, number);
        more = number < this.lastFrame && !this.strictFailure(number, capture.stats) && !stop.signal;
        const due = !more || performance.now() - this.checkpointedAt >= 1000 * checkpointEvery;
        const state =
          checkpoint && due ? { rapier: this.stepper.save?.(), snapshot: await simulator.save() } : undefined;
        // The next frames are simulated while this one is encoded and written.
        const stepped = more ? step() : undefined;
        const pending = this.recorder.prepare(capture);
        const written = this.commit(unwritten.at(-1), capture, pending, state).then(() => progress.update(number));
        written.catch(() => {});
        unwritten.push(written);
        const excess = unwritten.length - (state ? 0 : pending.backlog);
        await allFinished<unknown>([stepped, capture.content, capture.skins, ...unwritten.splice(0, excess)]);
      }
    } finally {
      await allFinished(unwritten).finally(() => progress.stop());
    }
  }

  private strictFailure(frame: number, stats: Stats): Failure | undefined {
    const spoiled = this.settings.strict ? warningsIn(stats).find(({ spoils }) => spoils) : undefined;
    return spoiled && { code: 'strict', message: `--strict: by frame ${frame}, ${spoiled.message}` };
  }

  /** The checkpoint comes last, so that all the files that it speaks of are on the disk before it. */
  private async commit(
    earlier: Promise<void> | undefined,
    { number, stats, skins }: Capture,
    pending: PendingFrame,
    state?: { snapshot: SavedState; rapier?: string },
  ): Promise<void> {
    try {
      await earlier;
      this.error = this.strictFailure(number, stats);
      await this.lock.confirm();
      await pending.commit();
    } catch (error) {
      await pending.discard();
      throw error;
    }
    [this.frame, this.stats] = [number, stats];
    if (!state) return;
    const { snapshot, rapier } = state;
    const stranded = stats.removed + stats.escaped + stats.nonFinite > 0 && (await skins).length > 0;
    const kept = { files: await this.saveFiles(), rapier, skins: stranded ? saveSkins(await skins) : undefined };
    const run = RUN_STATE.write({
      frame: this.frame,
      output: this.output,
      colorRange: this.recorder.colorRange,
      ...kept,
    });
    await this.writeFile(CHECKPOINT, await encodeCheckpoint(this.scene, { ...snapshot, run }));
    this.checkpointedAt = performance.now();
  }

  private async saveFiles(): Promise<RunState['files']> {
    await this.lock.confirm();
    return this.recorder.save();
  }

  private async writeFile(name: string, chunks: Iterable<Uint8Array>): Promise<void> {
    await this.lock.confirm();
    await writeWhole(join(this.folder, name), chunks);
  }

  private record(status: RunRecord['status']): RunRecord {
    const { error, backend, resumedFrom, stats } = this;
    const scene = onSolver(this.scene, backend.simulator.live.scene.solver);
    return {
      version: REPORT_VERSION,
      silt: VERSION,
      status,
      error,
      out: this.folder,
      backend: backend.kind,
      adapter: backend.adapter,
      ...solverChoice(scene),
      frames: this.frame + 1,
      ...joinClaims(claimsOf(this.scene, this.output), this.afresh ? {} : this.earlierClaims),
      resumedFrom,
      wallSeconds: rounded((performance.now() - this.startedAt) / 1000),
      stats,
      warnings: warningCounts(stats),
      scene: spelledOut(scene),
    };
  }

  private async writeRecord(status: RunRecord['status']): Promise<RunRecord> {
    const record = this.record(status);
    await this.writeFile(RECORD, [utf8(JSON.stringify(record, null, 2) + '\n')]);
    return record;
  }
}
