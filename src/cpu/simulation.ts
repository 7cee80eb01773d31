import { SiltError } from '../errors.ts';
import { stressFieldsAmong } from '../scene/fields.ts';
import { Pacer } from '../scene/pacer.ts';
import { binningRuns, type FramePlan } from '../scene/plan.ts';
import { resolveScene, type ResolvedScene } from '../scene/resolve.ts';
import { sampleScene } from '../scene/sample.ts';
import type { Scene } from '../scene/schema.ts';
import type { DefaultField, ParticleField, Particles, ReadOptions, Simulator, Stats } from '../scene/simulator.ts';
import { toWall, type Wall } from '../scene/walls.ts';
import { binParticles } from './bin.ts';
import { Grid } from './grid.ts';
import { ParticleStore } from './particles.ts';
import { readParticles, readStresses } from './read.ts';
import { placeTile, Transfer, type Tally } from './transfer.ts';
import { moveWall } from './walls.ts';

/** The twin of `Simulation`, in float64 on one core. */
export class CpuSimulation implements Simulator {
  private particles: ParticleStore | undefined = new ParticleStore();
  private readonly grid: Grid;
  private readonly walls: Wall[];
  private readonly pacer: Pacer;
  private readonly tally: Tally = { escaped: 0, nonFinite: 0, clampedSpeeds: 0, speedWarning: false };
  private substeps = 0;

  private constructor(private readonly scene: ResolvedScene) {
    this.grid = new Grid(scene.dim);
    this.walls = scene.colliders.map((collider) => toWall(scene, collider));
    this.pacer = new Pacer(scene);
    for (const batch of sampleScene(scene)) this.store.add(scene, batch);
  }

  static async create(scene: Scene): Promise<CpuSimulation> {
    return new CpuSimulation(resolveScene(scene));
  }

  async step(dt: number): Promise<void> {
    const { store } = this;
    const plan = this.pacer.next(dt);
    const transfer = new Transfer(this.scene, plan, store, this.grid, this.tally);
    this.tally.speedWarning = false;
    for (const substeps of binningRuns(plan)) this.run(transfer, plan, substeps);
    if (this.tally.speedWarning) this.pacer.raise();
  }

  async read<Field extends ParticleField = DefaultField>(options: ReadOptions<Field> = {}): Promise<Particles<Field>> {
    const wanted = stressFieldsAmong(options.fields);
    const stresses = wanted.length > 0 ? readStresses(this.scene, this.store) : undefined;
    const extra = Object.fromEntries(wanted.map((field) => [field, stresses?.[field]]));
    return { ...readParticles(this.scene, this.store), ...extra } as Particles<Field>;
  }

  async stats(): Promise<Stats> {
    const { escaped, nonFinite, clampedSpeeds } = this.tally;
    const { time, speedLimit } = this.pacer;
    const counts = { escaped, nonFinite, clampedSpeeds, overflows: 0, tableFull: 0 };
    return { time, substeps: this.substeps, particles: this.store.count, ...counts, droppedTime: 0, speedLimit };
  }

  destroy(): void {
    this.particles = undefined;
  }

  private get store(): ParticleStore {
    if (!this.particles) throw new SiltError('destroyed', 'This simulation has been destroyed.');
    return this.particles;
  }

  /** One binning, and the substeps that it serves. */
  private run(transfer: Transfer, { dt, speedLimit }: FramePlan, substeps: number): void {
    const { scene, grid, walls } = this;
    const bins = binParticles(this.store, scene.dim);
    const tiles = bins.tiles.map((tile) =>
      placeTile(tile, scene, walls, (speedLimit * dt * substeps) / scene.cellSize),
    );
    grid.resize(bins.blockKeys.length);
    for (const tile of tiles) transfer.scatter(tile);
    for (let substep = 1; substep <= substeps; substep++) {
      grid.update(scene.gravity, dt);
      for (const wall of walls) moveWall(wall, dt, scene.cellSize);
      if (substep < substeps) {
        for (const tile of tiles) transfer.fused(tile);
      } else {
        for (const tile of tiles) transfer.measureFill(tile);
        for (const tile of tiles) transfer.gather(tile, substeps * dt);
      }
    }
    this.store.compact();
    this.substeps += substeps;
  }
}
