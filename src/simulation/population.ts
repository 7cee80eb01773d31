// The calls that add, take and name particles, and what the host must remember for them.
import type { Arrival } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import { mapAxes, type Bounds, type Vec3 } from '../math/vectors.ts';
import type { Columns, NewParticles } from '../mpm/attributes.ts';
import { SPEED_WARNING, splashSpeed } from '../mpm/cfl.ts';
import { sceneEnergy } from '../scene/energy.ts';
import { CELL_STEPS, fromGrid } from '../scene/lattice.ts';
import type { Region } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { BodyInput } from '../scene/schema.ts';
import type { SavedState } from './checkpoint/version-1.ts';
import type { Host } from './host.ts';
import { addedParticles, sampleAdded } from './live-particles.ts';
import { addedBody, checkPush, loadBodies, withoutReplaced, type NamedBody } from './named-bodies.ts';
import { loadSaves } from './on-demand.ts';
import type { BodyState } from './simulator.ts';

type Saved = Pick<SavedState, 'bodies' | 'away'>;

/** The ticket is known once the particles have been read. */
interface Away {
  ticket?: string;
  arriving?: Promise<unknown>;
}

const ignore = (): void => {};

/** At once if it can be, so that the work keeps its place among recorded frames. */
function onceArrived<T>(items: readonly Away[], work: () => T | Promise<T>): T | Promise<T> {
  const waiting = items.flatMap(({ arriving }) => arriving ?? []);
  return waiting.length > 0 ? Promise.allSettled(waiting).then(work) : work();
}

function speedAndBounds(scene: ResolvedScene, { positions, velocities }: Columns): { speed: number; bounds: Bounds } {
  const corner = (pick: (a: number, b: number) => number): Vec3 =>
    mapAxes((axis) =>
      positions[axis]
        ? fromGrid(scene, (positions[axis] as Float64Array).reduce((a, b) => pick(a, b)) / CELL_STEPS, axis)
        : 0,
    );
  const squares = new Float64Array(positions[0].length);
  for (const column of velocities) for (let row = 0; row < column.length; row++) squares[row] += column[row] ** 2;
  return {
    speed: Math.sqrt(squares.reduce((a, b) => Math.max(a, b))),
    bounds: { min: corner(Math.min), max: corner(Math.max) },
  };
}

export class Population {
  private bodies: NamedBody[];
  /** The chunks whose ids no particle has, and which may therefore have them back. */
  private readonly away: Away[];

  constructor(
    private readonly host: Host,
    private readonly ofScene: readonly NamedBody[],
    saved: Saved = {},
  ) {
    this.bodies = saved.bodies ? loadBodies(saved.bodies, ofScene) : [...ofScene];
    this.away = (saved.away ?? []).map((ticket) => ({ ticket }));
  }

  async add(input: BodyInput, arrival: Arrival = {}): Promise<number> {
    const { host } = this;
    const { scene } = this.host.live;
    const sample = sampleAdded(host.live, input);
    const { body, count } = sample;
    host.allowMaterial(body.material);
    if (body.fragment) {
      host.allowFragments();
      host.live.slidingBodies++;
    }
    const speed = splashSpeed(scene, sceneEnergy({ ...scene, bodies: [body], bounds: body.shape.bounds }));
    const named = input.name === undefined ? undefined : addedBody(scene, input.name, sample);
    const arriving = this.append(addedParticles(scene, sample), speed, arrival, named);
    if (named) {
      this.bodies.push(named);
      named.arriving = arriving.catch(ignore);
    }
    await arriving;
    return count;
  }

  /** Gives how many it took, and their chunk. */
  async take(region: Region): Promise<[number, Uint8Array]> {
    const { host } = this;
    const { scene } = this.host.live;
    const away = {} as Away;
    const taking = this.inTurn(async () => {
      const [taken, { ticketOf }] = await Promise.all([host.backend.take(region), loadSaves()]);
      if (taken.particles.ids[0].length > 0) away.ticket = ticketOf(taken.particles);
      return taken;
    });
    this.away.push(away);
    away.arriving = taking.catch(ignore).then(() => {
      delete away.arriving;
      if (!away.ticket) this.away.splice(this.away.indexOf(away), 1);
    });
    const [taken, { encodeChunk }] = await Promise.all([taking, loadSaves()]);
    return [taken.particles.ids[0].length, await encodeChunk(scene, taken)];
  }

  async put({ particles, softness }: { particles: Columns; softness: number }, ticket: string): Promise<number> {
    const { host } = this;
    const { scene } = this.host.live;
    const [ids] = particles.ids;
    if (ids.length === 0) return 0;
    for (const material of new Set(particles.materials[0])) host.allowMaterial(material);
    if (!scene.keepsFragments) particles.fragments = [];
    if (particles.fragments[0]?.some(Boolean)) host.allowFragments();
    const at = this.away.findIndex((each) => each.ticket === ticket);
    const returning = at < 0 ? [] : this.away.splice(at, 1);
    if (at < 0) ids.forEach((_, row) => (ids[row] = row));
    // They may have slept on something that is no longer there.
    particles.rest = particles.sleepStiffness = [];
    const { speed, bounds } = speedAndBounds(scene, particles);
    const { drop } = sceneEnergy({ ...scene, bodies: [], bounds });
    // The scene's own particles have only energy that it has allowed for.
    const expected =
      at < 0
        ? splashSpeed(scene, { speed, drop })
        : Math.max(speed / SPEED_WARNING, splashSpeed(scene, { speed: 0, drop }));
    try {
      await this.append(particles, expected, { returning: at >= 0, softness });
    } catch (error) {
      this.away.push(...returning);
      throw error;
    }
    return ids.length;
  }

  measure(): Promise<BodyState[]> {
    const { host, ofScene } = this;
    const { scene } = this.host.live;
    const all = [...this.bodies];
    const measure = async (): Promise<BodyState[]> => {
      const bodies = withoutReplaced(all, ofScene);
      const sums = bodies.length > 0 ? await host.backend.measureBodies(bodies) : [];
      const { bodyState } = await import('./body-state.ts');
      return bodies.map((body, at) => bodyState(scene, body, sums[at]));
    };
    return this.inTurn(() => onceArrived(all, measure));
  }

  push(name: string, unchecked: unknown): void {
    const { host, ofScene } = this;
    const { scene } = this.host.live;
    const all = [...this.bodies];
    const [push, speed] = checkPush(scene.dim, withoutReplaced(all, ofScene), name, unchecked);
    const apply = (): void => {
      const body = withoutReplaced(all, ofScene).find((each) => each.name === name);
      host.expect(scene, splashSpeed(scene, { speed, drop: scene.energy.drop }));
      if (body) host.backend.push(body, push);
    };
    // It fails only once the simulation has ended, which the next call tells.
    this.inTurn(() =>
      onceArrived(
        all.filter((each) => each.name === name),
        apply,
      ),
    ).catch(ignore);
  }

  /** As of this call. */
  async save(): Promise<Saved> {
    const { ofScene } = this;
    const bodies = [...this.bodies];
    const away = [...this.away];
    await onceArrived([...bodies, ...away], ignore);
    const tickets = away.flatMap(({ ticket }) => ticket ?? []);
    const { saveBodies } = await loadSaves();
    return {
      bodies: saveBodies(withoutReplaced(bodies, ofScene), ofScene),
      away: tickets[0] ? tickets : undefined,
    };
  }

  /** At once if the backend has its code. Otherwise later calls wait for that too. */
  private inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const { host } = this;
    return host.inTurn(() => {
      const loading = host.backend.loadPopulation?.();
      if (!loading) return work();
      const done = loading.then(() => (host.checkAlive(), work()));
      host.holdUntil(loading);
      return done;
    });
  }

  private append(particles: NewParticles, speed: number, arrival: Arrival, named?: NamedBody): Promise<void> {
    const { host } = this;
    const { scene } = this.host.live;
    const append = async (): Promise<void> => {
      host.expect(scene, speed);
      const firstId = await host.backend.append(particles, arrival);
      if (named) {
        Object.assign(named, firstId === undefined ? { count: 0 } : { firstId }, { arriving: undefined });
        if (!this.bodies.some(({ arriving }) => arriving)) this.bodies = withoutReplaced(this.bodies, this.ofScene);
      }
      if (firstId !== undefined || arrival.withholds) return;
      const count = particles.ids[0].length.toLocaleString('en');
      throw new SiltError('limit-exceeded', `There is no room for ${count} more particles. Raise "maxParticles".`);
    };
    return host.inTurn(() => {
      const appended = append();
      // A push that follows needs its ids.
      if (named) host.holdUntil(appended);
      return appended;
    });
  }
}
