import { mapNames } from '../../math/records.ts';
import type { Ticks } from '../../math/ticks.ts';
import { lift, mapAxes } from '../../math/vectors.ts';
import {
  isDerived,
  STATE_NAMES,
  type AttributeName,
  type Column,
  type Columns,
  type DerivedName,
  type NewParticles,
} from '../../mpm/attributes.ts';
import { average } from '../../mpm/average.ts';
import { measureBody, pushBody } from '../../mpm/bodies.ts';
import type { BodySums, IdRange, Push } from '../../mpm/body-sums.ts';
import { choose, mayRaise, raisedRest, type Candidate } from '../../mpm/choose.ts';
import {
  gridPieces,
  stateOf,
  toGridCollider,
  type GridCollider,
  type GridColliderState,
} from '../../mpm/colliders/collider.ts';
import { applyCommand } from '../../mpm/colliders/commands.ts';
import { advanceCollider } from '../../mpm/colliders/motion.ts';
import { fieldCount } from '../../mpm/cures.ts';
import type { Changes } from '../../mpm/exchange/finish.ts';
import { g2p, g2p2g, p2g } from '../../mpm/g2p2g.ts';
import { gridUpdate } from '../../mpm/grid-update.ts';
import { bin } from '../../mpm/grid/bin.ts';
import { Grid } from '../../mpm/grid/nodes.ts';
import { followOrigin } from '../../mpm/origin.ts';
import { ParticleStore } from '../../mpm/particles.ts';
import { sumParticles, type ProbeSums } from '../../mpm/regions/probe.ts';
import { particlesIn } from '../../mpm/regions/region.ts';
import type { CommonStage, ProjectionStage, StageName } from '../../mpm/schedule.ts';
import { relieve } from '../../mpm/relieve.ts';
import { atLevel, LEAST_UNRELIEVED, levelsOf } from '../../mpm/stiffness.ts';
import { measureStresses, stressTensors } from '../../mpm/stress.ts';
import { survey, type Survey } from '../../mpm/survey.ts';
import { Twin } from '../../mpm/twin.ts';
import { newEmitterState, startingWorld, type Counters, type EmitterState, type World } from '../../mpm/world.ts';
import type { Collider } from '../../scene/collider.ts';
import { gridEmitters } from '../../scene/emitters.ts';
import type { Region } from '../../scene/regions.ts';
import { hasTension, type ResolvedScene } from '../../scene/resolved.ts';
import type { Arrival, Backend, Frame, Start, Taken } from '../backend.ts';
import type * as Extra from './extra-stages.ts';

/** A long step lets timers and signals in this often. */
const YIELD_MILLISECONDS = 200;

/** Gives the incompressible solver's stages for one frame. */
type Projection = (twin: Twin, room: number) => Record<ProjectionStage, () => void>;

function needsExtraStages(scene: ResolvedScene): boolean {
  const { attributes, reactions, emitters, sinks, pins, colliders } = scene;
  const hasLists = [attributes, reactions, emitters, sinks, pins].some(({ length }) => length > 0);
  return (
    hasLists ||
    scene.sleep ||
    scene.multifield ||
    hasTension(scene) ||
    colliders.some(({ body, input }) => body ?? input.reportTouches)
  );
}

/** Runs schedules with the twin's stages, in float64. */
export class CpuBackend implements Backend {
  particles = new ParticleStore();
  private readonly grid: Grid;
  private placed = new Map<Collider, GridCollider>();
  private counted: Counters;
  /** By the emitters' serial numbers. */
  private emitters = new Map<number, EmitterState>();
  private level = 0;
  private disturbances = 0;
  private yielded = 0;
  private extra: typeof Extra | undefined;

  constructor(
    private scene: ResolvedScene,
    private readonly start: Pick<Start, 'room'>,
    private readonly projection?: Projection,
  ) {
    this.grid = new Grid(scene.dim, fieldCount(scene), scene.period);
    this.counted = startingWorld(scene, 0).counters;
  }

  static async create(scene: ResolvedScene, { room }: Start): Promise<CpuBackend> {
    if (scene.solver === 'explicit') return new CpuBackend(scene, { room });
    const { projectionStages } = await import('../../mpm/projection/stages.ts');
    return new CpuBackend(scene, { room }, projectionStages);
  }

  get survey(): Survey {
    return survey(this.particles, this.level);
  }

  setScene(scene: ResolvedScene): void {
    const added = (collider: Collider): GridCollider => ({ ...toGridCollider(scene, collider), justPlaced: true });
    if (scene.solver !== this.scene.solver) this.particles.forgetPressures();
    const shift = mapAxes((axis) => this.scene.originShift[axis] - scene.originShift[axis]);
    if (shift.some(Boolean)) followOrigin(this.particles, this.placed.values(), shift);
    this.placed = new Map(scene.colliders.map((each) => [each, this.placed.get(each) ?? added(each)]));
    for (const [each, placed] of scene.reshaped === this.scene.reshaped ? [] : this.placed) {
      placed.pieces = gridPieces(scene, each, placed.playback);
    }
    this.scene = scene;
    this.emitters = new Map(
      scene.emitters.map(({ serial }) => [serial, this.emitters.get(serial) ?? newEmitterState()]),
    );
  }

  async load(
    scene: ResolvedScene,
    chunks: Iterable<NewParticles>,
    { counters, colliders, emitters, level = 0, disturbances = 0 }: World,
  ): Promise<void> {
    [this.scene, this.particles, this.level] = [scene, new ParticleStore(), level];
    this.disturbances = disturbances;
    for (const chunk of chunks) this.particles.append(scene, chunk);
    this.counted = structuredClone(counters);
    this.emitters = new Map(scene.emitters.map(({ serial }, at) => [serial, { ...emitters[at] }]));
    // Float64 needs no separate fraction.
    const states = colliders.map(({ position, fraction, ...state }) => {
      return { ...state, position: mapAxes((axis) => position[axis] + fraction[axis]), fraction: lift() };
    });
    this.placed = new Map(scene.colliders.map((each, at) => [each, toGridCollider(scene, each, states[at])]));
  }

  async run(frame: Frame, hurried = false): Promise<boolean> {
    const chosen = choose(frame.candidates, this.survey);
    if (!this.extra && needsExtraStages(chosen.scene)) this.extra = await import('./extra-stages.ts');
    const nearLimit = await this.runSchedule(frame, chosen, !hurried && mayRaise(chosen));
    return nearLimit && chosen === frame.candidates.at(-1);
  }

  private async runSchedule(frame: Frame, chosen: Candidate, raises: boolean): Promise<boolean> {
    const { particles, placed, emitters, start } = this;
    const { commands, disturbances } = frame;
    const { scene, timing, schedule, level } = chosen;
    const relief = levelsOf(this.scene).ratio ** (level - this.level);
    this.level = level;
    const twin = new Twin(scene, timing, particles, this.grid, [...placed.values()], this.counted, this.extra);
    const nozzles = gridEmitters(scene);
    const { extra } = this;
    // Users' dispatches and the view exist only on the GPU.
    const none = (): void => {};
    let changes: Changes = new Map();
    const common: Record<CommonStage, (twin: Twin) => void> = {
      relieve: () => relieve(scene, particles, relief),
      'collider commands': () => {
        placed.forEach((each, { name }) => applyCommand(each, commands.get(name), scene, timing));
        extra?.clearTouches(twin);
      },
      touches: () => extra?.measureTouches(twin),
      seepage: () => extra?.seep(twin),
      tension: () => hasTension(scene) && extra!.applyTension(twin),
      normals: () => extra?.findNormals(twin),
      fragments: () => extra?.findFragments(twin),
      bin: () => {
        bin(twin);
        if (!scene.sleep) return;
        extra!.wake(twin, disturbances !== this.disturbances);
        this.disturbances = disturbances ?? this.disturbances;
      },
      average,
      P2G: p2g,
      'grid update': gridUpdate,
      G2P2G: g2p2g,
      G2P: g2p,
      sleepers: () => extra?.bearSleepers(twin),
      pin: () => extra?.pin(twin),
      exchange: () => extra && (changes = extra.exchange(twin)),
      react: () => extra?.finish(twin, changes) && this.disturbances--,
      'collider motion': () => twin.colliders.forEach((collider) => advanceCollider(collider, scene, timing)),
      emit: () => nozzles.forEach((emitter) => extra!.emit(twin, emitter, emitters.get(emitter.serial)!, start.room)),
      sink: () => scene.sinks.forEach((region) => extra!.sink(twin, region) && this.disturbances--),
      'after binning': none,
      'after grid': none,
      'after frame': none,
      view: none,
      // It is taken when it is asked for.
      survey: none,
    };
    const own = scene.solver === 'incompressible' && this.projection!(twin, start.room);
    const stages = { ...common, ...own } as Record<StageName, (twin: Twin) => void>;
    for (const name of schedule.start) stages[name](twin);
    for (const [done, interval] of schedule.intervals.entries()) {
      if (raises && twin.speedWarning) return this.runSchedule(frame, raisedRest(chosen, done), false).then(() => true);
      twin.substeps = interval.substeps;
      for (const name of interval.stages) stages[name](twin);
      particles.compact();
      if (performance.now() - this.yielded < YIELD_MILLISECONDS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      this.yielded = performance.now();
    }
    for (const name of schedule.end) stages[name](twin);
    return twin.speedWarning;
  }

  async columns<Name extends AttributeName>(names: readonly Name[]): Promise<Columns<Name>> {
    const scene = atLevel(this.scene, this.level);
    const { particles } = this;
    let stresses: Record<DerivedName, Column> | undefined;
    return mapNames(names, (name: AttributeName) => {
      if (name === 'stresses') return stressTensors(scene, particles);
      return isDerived(name)
        ? [(stresses ??= measureStresses(scene, particles))[name]]
        : particles.columns(scene, name);
    });
  }

  async world(): Promise<World> {
    return {
      ...structuredClone({ counters: this.counted, emitters: [...this.emitters.values()] }),
      level: this.level,
      disturbances: this.disturbances,
      colliders: [...this.placed.values()].map(stateOf),
    };
  }

  async counters(): ReturnType<Backend['counters']> {
    return { ...this.counted, asleep: this.survey.asleep };
  }

  async colliders(): Promise<GridColliderState[]> {
    return [...this.placed.values()].map(stateOf);
  }

  async probe(regions?: readonly Region[]): Promise<{ time: Ticks; sums: ProbeSums[] }> {
    const scene = atLevel(this.scene, this.level);
    const { particles } = this;
    const pressures = regions ? undefined : measureStresses(scene, particles).pressures;
    const sums = (regions ?? scene.probes).map((probe) => {
      const inside = particlesIn(scene, particles, probe, probe.carrier && this.placed.get(probe.carrier));
      return sumParticles(scene, particles, inside, pressures);
    });
    return { time: this.counted.time, sums };
  }

  async append(added: NewParticles, { returning, withholds, softness }: Arrival = {}): ReturnType<Backend['append']> {
    const { scene, particles, counted: counters } = this;
    const [ids] = added.ids;
    const first = counters.created;
    if (particles.count + ids.length > this.start.room) {
      if (withholds) counters.withheld += ids.length;
      return undefined;
    }
    particles.append(scene, returning ? added : { ...added, ids: [ids.map((id) => first + id)] });
    const share = (softness ?? Infinity) * levelsOf(scene).ratio ** this.level;
    if (share < LEAST_UNRELIEVED) relieve(scene, particles, share, particles.count - ids.length);
    if (returning) {
      particles.sortById();
      counters.removed -= ids.length;
    } else counters.created += ids.length;
    return first;
  }

  async remove(region: Region): Promise<void> {
    this.retire(particlesIn(this.scene, this.particles, region));
  }

  async take(region: Region): Promise<Taken> {
    const { scene, particles } = this;
    const taken = new ParticleStore();
    const inside = particlesIn(scene, particles, region);
    for (const index of inside) taken.copyFrom(particles, index);
    this.retire(inside);
    return { particles: mapNames(STATE_NAMES, (name) => taken.columns(scene, name)), level: this.level };
  }

  async measureBodies(bodies: readonly IdRange[]): Promise<BodySums[]> {
    return bodies.map((body) => measureBody(this.scene, this.particles, body));
  }

  push(body: IdRange, push: Push): void {
    pushBody(this.scene, this.particles, body, push);
  }

  destroy(): void {
    this.particles = new ParticleStore();
  }

  private retire(indices: readonly number[]): void {
    for (const index of indices) this.particles.retire(index);
    this.particles.compact();
    this.counted.removed += indices.length;
    if (this.scene.sleep && indices.length > 0) this.disturbances--;
  }
}
