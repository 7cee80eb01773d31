import type { Backend, Counts, ParticleColumns, ProbeSums, Start, World } from '../scene/backend.ts';
import type { Collider } from '../scene/collider.ts';
import type { Source, SourceState } from '../scene/emitters.ts';
import type { STRESS_FIELDS } from '../scene/fields.ts';
import { binningRuns, type FramePlan } from '../scene/plan.ts';
import type { Region } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { Batch } from '../scene/sample.ts';
import type { Particles } from '../scene/simulator.ts';
import { addTicks, toTicks, type Ticks } from '../scene/ticks.ts';
import { stateOf, toWall, type WallState } from '../scene/walls.ts';
import { binParticles } from './bin.ts';
import { fromColumns, toColumns } from './columns.ts';
import { nodeAction } from './forces.ts';
import { Grid } from './grid.ts';
import { advanceWall, beginWall, toCpuWall, type CpuWall } from './motion.ts';
import { ParticleStore } from './particles.ts';
import { readParticles, readStresses } from './read.ts';
import { particlesIn, sumParticles } from './regions.ts';
import { spawn } from './spawn.ts';
import { placeTile, Transfer } from './transfer.ts';

/** A long step lets timers and signals in this often. */
const YIELD_MILLISECONDS = 200;

/** The twin of the GPU's engine. */
export class CpuEngine implements Backend {
  private store = new ParticleStore();
  private readonly grid: Grid;
  private wallOf = new Map<Collider, CpuWall>();
  private tally: Counts;
  private readonly sources: Source[];
  private sourceStates: SourceState[] = [];
  private readonly room: number;
  private yielded = 0;

  constructor(
    private readonly scene: ResolvedScene,
    { sources, room, world }: Start,
  ) {
    this.grid = new Grid(scene.dim);
    this.tally = { ...world.counts };
    [this.sources, this.room] = [sources, room];
  }

  async run(plan: FramePlan): Promise<boolean> {
    const { scene, tally } = this;
    const transfer = new Transfer(scene, plan, this.store, this.grid, tally);
    for (const [{ name }, wall] of this.wallOf) beginWall(wall, scene.orders.get(name), scene, plan);
    for (const substeps of binningRuns(plan)) {
      this.runSubsteps(transfer, plan, substeps);
      if (!plan.settling) this.emitAndDrain(substeps * plan.dt);
      this.store.compact();
      if (performance.now() - this.yielded < YIELD_MILLISECONDS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      this.yielded = performance.now();
    }
    return transfer.speedWarning;
  }

  async read(stressFields: readonly (typeof STRESS_FIELDS)[number][]): Promise<Particles> {
    const stresses = stressFields.length > 0 ? readStresses(this.scene, this.store) : undefined;
    const extra = Object.fromEntries(stressFields.map((field) => [field, stresses?.[field]]));
    return { ...readParticles(this.scene, this.store), ...extra };
  }

  async counts(): Promise<Counts> {
    return { ...this.tally };
  }

  async walls(): Promise<WallState[]> {
    return [...this.wallOf.values()].map(stateOf);
  }

  async probe(): Promise<{ time: Ticks; sums: ProbeSums[] }> {
    const { scene, store } = this;
    const { pressures } = readStresses(scene, store);
    const sums = scene.probes.map((probe) => {
      const inside = particlesIn(scene, store, probe, probe.carrier && this.wallOf.get(probe.carrier));
      return sumParticles(scene, store, inside, pressures);
    });
    return { time: this.tally.time, sums };
  }

  syncWalls(): void {
    const added = (collider: Collider): CpuWall => ({ ...toCpuWall(toWall(this.scene, collider)), fresh: true });
    this.wallOf = new Map(this.scene.colliders.map((each) => [each, this.wallOf.get(each) ?? added(each)]));
  }

  async append(batch: Batch): Promise<boolean> {
    const { store } = this;
    const first = store.count;
    if (first + batch.count > this.room) return false;
    store.add(this.scene, batch, this.tally.created);
    this.tally.created += batch.count;
    for (let index = first; index < store.count; index++) store.bury(index);
    return true;
  }

  async remove(region: Region): Promise<void> {
    this.drain(region);
    this.store.compact();
  }

  async save(): Promise<{ particles: ParticleColumns; world: World }> {
    const world = {
      counts: { ...this.tally },
      walls: [...this.wallOf.values()].map(stateOf),
      sources: structuredClone(this.sourceStates),
    };
    return { particles: toColumns(this.scene, this.store), world };
  }

  async load(particles: ParticleColumns | Batch[], { counts, walls, sources }: World): Promise<void> {
    const { scene } = this;
    this.store = Array.isArray(particles) ? new ParticleStore() : fromColumns(scene, particles);
    if (Array.isArray(particles)) for (const batch of particles) this.store.add(scene, batch, this.store.count);
    this.tally = { ...counts };
    this.wallOf = new Map(scene.colliders.map((each, at) => [each, toCpuWall(toWall(scene, each, walls[at]))]));
    this.sourceStates = sources.map((state) => ({ ...state }));
  }

  destroy(): void {
    this.store = new ParticleStore();
  }

  /** One binning, and the substeps that it serves. */
  private runSubsteps(transfer: Transfer, plan: FramePlan, substeps: number): void {
    const { scene, grid, tally } = this;
    const { dt, speedLimit } = plan;
    const walls = [...this.wallOf.values()];
    const act = nodeAction(scene, plan);
    const bins = binParticles(this.store, scene.dim);
    const travel = (speedLimit * dt * substeps) / scene.cellSize;
    const tiles = bins.tiles.map((tile) => placeTile(tile, scene, walls, travel));
    grid.resize(bins.blockKeys);
    for (const tile of tiles) transfer.scatter(tile);
    for (let substep = 1; substep <= substeps; substep++) {
      grid.update(scene.gravity, dt, act);
      for (const wall of walls) advanceWall(wall, scene, plan);
      tally.time = addTicks(tally.time, toTicks(dt));
      if (substep < substeps) {
        for (const tile of tiles) transfer.fused(tile);
      } else {
        for (const tile of tiles) transfer.measureFill(tile);
        for (const tile of tiles) transfer.gather(tile, substeps * dt);
      }
    }
    tally.substeps += substeps;
  }

  private emitAndDrain(duration: number): void {
    const { scene, store, tally: counts, room } = this;
    this.sources.forEach((source, at) =>
      spawn({ scene, store, counts, room }, source, this.sourceStates[at], duration),
    );
    for (const sink of scene.sinks) this.drain(sink);
  }

  private drain(region: Region): void {
    const inside = particlesIn(this.scene, this.store, region);
    for (const index of inside) this.store.retire(index);
    this.tally.removed += inside.length;
  }
}
