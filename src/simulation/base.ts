import { checkOptions, type WithTypedArrays } from '../arguments.ts';
import { startOf } from '../backends/backend.ts';
import type { MaterialInput } from '../materials/index.ts';
import { mapNames } from '../math/records.ts';
import { fromTicks } from '../math/ticks.ts';
import { lift, vectorSchema } from '../math/vectors.ts';
import { choose } from '../mpm/choose.ts';
import { COUNTER_NAMES, liveCount } from '../mpm/world.ts';
import type { ColliderDeformation } from '../scene/deformation.ts';
import type { ForceInput } from '../scene/forces.ts';
import type {
  BodyInput,
  ColliderInput,
  EmitterInput,
  PinInput,
  ProbeInput,
  RegionInput,
  RegionList,
  SinkInput,
} from '../scene/schema.ts';
import { solverChoice } from '../scene/solver.ts';
import { validate } from '../scene/validate.ts';
import type { Ray, RayHit, Sample, SamplePoints } from './answers.ts';
import { checkpointSource, decodeCheckpoint, type Adapter } from './checkpoint/file.ts';
import type { ColliderMove } from './commands.ts';
import { SimulationCore } from './core.ts';
import { GAME_FRAME, limitOf } from './cost.ts';
import { frameFor, nextFrameOf, type AskedFrame } from './frames.ts';
import { regionToClear } from './live-particles.ts';
import { checkList } from './live-regions.ts';
import { loadSaves, ask, withSaves } from './on-demand.ts';
import { beyondReach, originShiftFor } from './origin.ts';
import { readParticles } from './read-particles.ts';
import { checkFields, colliderState, rareStats, probeReading } from './readings.ts';
import type {
  BodyState,
  ColliderState,
  Cost,
  DefaultField,
  Energy,
  GaugeReading,
  LeftBehind,
  ParticleField,
  Particles,
  ProbeReading,
  PushInput,
  ReadOptions,
  Restored,
  RestoreOptions,
  Simulator,
  Stats,
} from './simulator.ts';

/** What users call, on either backend. */
export abstract class BaseSimulation extends SimulationCore implements Simulator {
  async step(dt: number): Promise<void> {
    const parts: Promise<void>[] = [];
    let failed = false;
    const run = (asked: AskedFrame, hurried: boolean): Promise<void> | undefined => {
      if (failed) return;
      const stepped = this.run(asked, hurried);
      stepped.catch(() => (failed = true));
      this.queue.holdUntil(stepped);
      return stepped;
    };
    try {
      for (const asked of this.askParts(dt)) parts.push(this.inTurn((hurried) => run(asked, hurried)));
    } finally {
      await Promise.all(parts);
    }
  }

  async read<Field extends ParticleField = DefaultField>(options: ReadOptions<Field> = {}): Promise<Particles<Field>> {
    this.checkAlive();
    const fields = checkFields(options);
    const { scene } = this.live;
    const { starts } = this;
    return this.inTurn(() => readParticles(scene, this.backend, fields, starts));
  }

  stats(): Promise<Stats> {
    const { scene } = this.live;
    const droppedTime = this.droppedTime;
    return this.inTurn(async () => {
      const speedLimit = this.timeStep.speedLimit(scene);
      const counters = await this.backend.counters();
      const { time, substeps, asleep, shortSolves } = counters;
      const warnings = mapNames(COUNTER_NAMES, (name) => counters[name]);
      return {
        time: fromTicks(time),
        substeps,
        particles: liveCount(counters),
        asleep,
        ...warnings,
        ...((scene.solver === 'incompressible' || Boolean(shortSolves)) && { shortSolves }),
        ...rareStats(scene, counters),
        droppedTime,
        speedLimit,
      };
    });
  }

  cost(): Cost {
    this.checkAlive();
    const { candidates } = frameFor(nextFrameOf(this.live, GAME_FRAME), this.timeStep.copy(), this.workload);
    const { scene, timing } = choose(candidates, this.backend.survey);
    return { substeps: timing.substeps, limitedBy: limitOf(scene, timing).path, ...solverChoice(scene) };
  }

  colliders(): Promise<ColliderState[]> {
    const { scene } = this.live;
    return this.inTurn(async () =>
      (await this.backend.colliders()).map((state, at) => colliderState(scene, scene.colliders[at], state)),
    );
  }

  probes(): Promise<ProbeReading[]> {
    const { scene } = this.live;
    return this.inTurn(async () => {
      if (scene.probes.length === 0) return [];
      const { time, sums } = await this.backend.probe();
      return scene.probes.map(({ name }, at) => probeReading(scene, name, fromTicks(time), sums[at]));
    });
  }

  async gauges(): Promise<GaugeReading[]> {
    this.checkAlive();
    const { gauges } = this.live.scene.input;
    const points = gauges?.map(({ point }) => point);
    return points?.length ? ask(this.host, points, ({ askGauges }) => askGauges) : [];
  }

  async energy(): Promise<Energy> {
    return (await ask(this.host, undefined, ({ askEnergy }) => askEnergy))[0];
  }

  async raycast(rays: WithTypedArrays<readonly Ray[]>): Promise<(RayHit | null)[]> {
    this.checkAlive();
    return ask(this.host, rays, ({ askRays }) => askRays);
  }

  async sample(points: SamplePoints): Promise<Sample[]> {
    this.checkAlive();
    return ask(this.host, points, ({ askPoints }) => askPoints);
  }

  get origin(): number[] {
    return this.live.scene.origin.slice(0, this.given.dim);
  }

  setGravity(gravity: WithTypedArrays<readonly number[]>): void {
    this.edit((live) => live.setGravity(gravity));
  }

  setMaterial(name: string, changes: Partial<MaterialInput>): void {
    this.edit((live) => live.setMaterial(name, changes));
  }

  setForces(forces: WithTypedArrays<readonly ForceInput[]>): void {
    this.edit((live) => live.setForces(forces));
  }

  addCollider(collider: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): string {
    return this.edit((live) => live.addCollider(collider));
  }

  async prepareCollider(input: WithTypedArrays<Omit<ColliderInput, 'keyframes'>>): Promise<ColliderInput> {
    this.checkAlive();
    const collider = await this.live.prepareCollider(input);
    this.checkAlive();
    await this.backend.prepare?.([...this.live.scene.colliders, collider]);
    return collider.input;
  }

  removeCollider(name: string): void {
    this.edit((live) => live.removeCollider(name));
  }

  moveCollider(name: string, move: WithTypedArrays<ColliderMove>): void {
    this.checkAlive();
    this.live.moveCollider(name, move);
  }

  deformCollider(name: string, shape: ColliderDeformation): void {
    this.edit((live) => live.deformCollider(name, shape));
    // Its buffers are made now, and not in the next `record`.
    this.later(() => this.handOverChanges());
  }

  setEmitters(emitters: WithTypedArrays<readonly EmitterInput[]>): void {
    this.setRegions('emitters', emitters);
  }

  setSinks(sinks: WithTypedArrays<readonly SinkInput[]>): void {
    this.setRegions('sinks', sinks);
  }

  setProbes(probes: WithTypedArrays<readonly ProbeInput[]>): void {
    this.setRegions('probes', probes);
  }

  setPins(pins: WithTypedArrays<readonly PinInput[]>): void {
    this.setRegions('pins', pins);
  }

  async setOrigin(point: WithTypedArrays<readonly number[]>): Promise<LeftBehind> {
    this.checkAlive();
    const { given, scene } = this.live;
    const shift = originShiftFor(given, lift(validate(vectorSchema(scene.dim), point, ['point'])));
    if (shift.every((cells, axis) => cells === scene.originShift[axis])) return { count: 0 };
    const taking = this.population.take(beyondReach(given, shift));
    this.edit((live) => live.setOrigin(shift));
    // The view and the colliders that are drawn must follow at once, even in a paused game.
    const [[count, chunk]] = await Promise.all([taking, this.inTurn(() => this.backend.refresh?.())]);
    return count > 0 ? { count, chunk } : { count };
  }

  async addParticles(input: WithTypedArrays<BodyInput>): Promise<number> {
    this.checkAlive();
    return this.population.add(input as BodyInput);
  }

  async takeParticles(input: WithTypedArrays<RegionInput>): Promise<Uint8Array> {
    this.checkAlive();
    return (await this.population.take(regionToClear(this.live, input)))[1];
  }

  async putParticles(chunk: Uint8Array): Promise<number> {
    this.checkAlive();
    return withSaves(chunk, ({ decodeChunk, ticketOf }, bytes) => {
      this.checkAlive();
      const decoded = decodeChunk(this.live.scene, bytes);
      return this.population.put(decoded, ticketOf(decoded.particles));
    });
  }

  async bodies(): Promise<BodyState[]> {
    return this.population.measure();
  }

  push(name: string, push: WithTypedArrays<PushInput>): void {
    this.checkAlive();
    this.population.push(name, push);
  }

  async removeParticles(input: WithTypedArrays<RegionInput>): Promise<void> {
    this.checkAlive();
    const region = regionToClear(this.live, input);
    return this.inTurn(() => this.backend.remove(region));
  }

  async reset(): Promise<void> {
    this.checkAlive();
    return this.restart(this.settled ?? startOf(this.given));
  }

  async checkpoint(): Promise<Uint8Array> {
    const [state, saves] = await Promise.all([this.save(), loadSaves()]);
    return saves.joinCheckpoint(await saves.encodeCheckpoint(this.given, state));
  }

  restore(checkpoint: Uint8Array): Promise<void>;
  restore(checkpoint: Uint8Array, options: RestoreOptions): Promise<Restored>;
  async restore(checkpoint: Uint8Array, options?: RestoreOptions): Promise<Restored | void> {
    this.checkAlive();
    if (options !== undefined) checkOptions('options', options, { acceptChanges: 'boolean' });
    const lost: string[] = [];
    const target = { given: this.given, bodies: this.sceneBodies, room: this.workload.room };
    const restart = (bytes: Uint8Array, adapt?: Adapter): Promise<void> =>
      this.restart(decodeCheckpoint(this.given, checkpointSource(bytes), adapt));
    if (options?.acceptChanges)
      await withSaves(checkpoint, (saves, bytes) => restart(bytes, saves.adapterFor(target, lost)));
    else await restart(checkpoint);
    if (options) return { lost };
  }

  destroy(): void {
    this.end('destroyed', 'This simulation has been destroyed.');
    this.settled = undefined;
    this.backend.destroy();
  }

  /** Their buffers are made now, and not in the next `record`. */
  private setRegions(list: RegionList, unchecked: unknown): void {
    this.edit((live) => live.setRegions(list, checkList(list, live.scene.dim, unchecked)));
    this.later(() => this.handOverChanges());
  }
}
