// Cuts a frame into parts at the times of the scene's events, and makes each event's call between two parts.
import type { Backend } from '../../backends/backend.ts';
import { mapNames } from '../../math/records.ts';
import { prepareCollider } from '../../scene/prepare.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { EventProgress } from '../changes.ts';
import type { CommandedSpeeds, StandingCommand } from '../commands.ts';
import type { AskedFrame } from '../frames.ts';
import type { LiveScene } from '../live-scene.ts';
import type { Population } from '../population.ts';
import type { Simulator } from '../simulator.ts';
import { blamed, type Target } from './calls.ts';
import { Events } from './events.ts';
import { tickOf } from './ramps.ts';
import { rehearse } from './rehearse.ts';

/** Of a frame. What is due this near one of its ends happens there, since a sliver of a frame would cost as much as a step. */
const NEAR = 0.01;

/** What a timeline needs of its simulation. */
export interface TimelineHost {
  simulator: Simulator;
  live: LiveScene;
  population: Population;
  /** Lets the time pass. */
  ask(dt: number, speeds: CommandedSpeeds): AskedFrame;
}

const PLAIN_CALLS = [
  ...(['setGravity', 'setMaterial', 'setForces', 'setEmitters', 'setSinks', 'setProbes', 'setPins'] as const),
  ...(['addCollider', 'removeCollider', 'push'] as const),
];

/** Asks again for the poses that `before` had yet to be swept to. */
function sweptAgain(command: StandingCommand, { goal, reached }: StandingCommand): StandingCommand {
  const serial = command.serial + 1;
  const parts = (['position', 'rotation'] as const).filter(
    (part) => command[part] && `${goal[part]}` !== `${reached[part]}`,
  );
  return { ...command, serial, ...mapNames(parts, (part) => ({ ...command[part]!, serial })) } as StandingCommand;
}

/** Checks a scene's events, and bakes and compiles now for the colliders that they add. */
export async function prepareEvents(scene: ResolvedScene, backend: Backend): Promise<void> {
  const colliders = [...scene.colliders];
  for (const [index, event] of scene.input.events!.entries()) {
    if (!event.addCollider) continue;
    const baking = prepareCollider(event.addCollider, scene.input);
    colliders.push(await baking.catch((error) => Promise.reject(blamed(error, event, index))));
    await backend.prepare?.(colliders);
  }
  rehearse(scene);
}

export class Timeline {
  private readonly events: Events;
  private readonly target: Target;
  /** Whether an event has given a collider a command, which only the start of a frame applies. */
  private commanded = false;
  private uncut = false;
  /** Of a call that nobody awaits. The next frame throws it. */
  private failure: unknown;

  constructor(
    private readonly host: TimelineHost,
    given: ResolvedScene,
    progress?: EventProgress,
  ) {
    const { simulator, population } = host;
    const fail = (error: unknown): unknown => (this.failure ??= error);
    this.events = new Events(given, progress);
    this.target = {
      ...(mapNames(PLAIN_CALLS, (call) => simulator[call].bind(simulator)) as Pick<
        Target,
        (typeof PLAIN_CALLS)[number]
      >),
      moveCollider: (name, move) => {
        simulator.moveCollider(name, move);
        this.commanded = true;
      },
      addParticles: (body) => population.add(body, { withholds: true }).catch(fail),
      removeParticles: (region) => simulator.removeParticles(region).catch(fail),
    };
  }

  get progress(): EventProgress | undefined {
    return this.events.progress;
  }

  /** For a frame that cannot be cut: each event within it happens at the nearer end. */
  align(dt: number): void {
    this.makeCalls(dt / 2);
    this.uncut = true;
  }

  /** Each must be handed to the backend before the next is asked for. */
  *parts(dt: number, speeds: CommandedSpeeds): Generator<AskedFrame> {
    const { host, events, uncut } = this;
    const { live } = this.host;
    const near = NEAR * Math.min(dt, tickOf(live.scene));
    const standing = new Map(live.commands);
    this.uncut = false;
    for (let left = dt, whole = dt; left > 0;) {
      if (!uncut) this.makeCalls(near);
      const first = left === dt || this.commanded;
      if (first && left < dt) {
        for (const [name, before] of standing) {
          if (live.commands.has(name)) live.commands.set(name, sweptAgain(live.commands.get(name)!, before));
        }
        whole = left;
      }
      if (this.commanded) {
        const { steered, free, sweeps = [] } = live.commandedSpeeds(whole);
        const most = { steered: Math.max(steered, speeds.steered), free: Math.max(free, speeds.free) };
        speeds = { ...most, sweeps: [...sweeps, ...(speeds.sweeps ?? [])] };
      }
      this.commanded = false;
      const wait = events.due - live.time;
      const length = uncut || wait > left - near ? left : wait;
      left -= length;
      const asked = host.ask(length, speeds);
      yield length === dt ? asked : { ...asked, part: { whole, first, last: left === 0 } };
    }
  }

  private makeCalls(ahead: number): void {
    const { host, events, target, failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
    while (events.due <= host.live.time + ahead) events.makeNext(target, host.live.scene);
  }
}
