// The call that each kind of event stands for.
import { SiltError } from '../../errors.ts';
import type { BodyInput, EventInput } from '../../scene/schema.ts';
import type { Simulator } from '../simulator.ts';

export type Call = Exclude<keyof EventInput, 'time' | 'duration'>;

/** A simulation, or a stand-in that only checks. */
export type Target = Pick<Simulator, Exclude<Call, 'addParticles' | 'removeParticles'>> & {
  addParticles(body: BodyInput): void;
  removeParticles(region: NonNullable<EventInput['removeParticles']>): void;
};

export function callsIn({ time: _, duration: __, ...calls }: EventInput): Call[] {
  return (Object.keys(calls) as Call[]).filter((call) => calls[call] !== undefined);
}

export function makeCall(target: Target, event: EventInput): void {
  const { setMaterial, moveCollider, push } = event;
  if (setMaterial) {
    const { name, ...changes } = setMaterial;
    target.setMaterial(name, changes);
  } else if (moveCollider) {
    const { name, ...move } = moveCollider;
    // A sweep would be as fast as the caller's frame is short.
    const jumps = move.position !== undefined || move.rotation !== undefined;
    target.moveCollider(name, { ...move, teleport: jumps });
  } else if (push) {
    const { name, ...blow } = push;
    target.push(name, blow);
  } else {
    const [call] = callsIn(event);
    target[call as 'setGravity'](event[call] as never);
  }
}

/** A call's errors start with the name of its argument, which in an event is the call's own field. */
const ARGUMENT =
  /^(?:(?:gravity|forces|emitters|sinks|probes|pins|collider|move|body|region|push)\b|materials\.[^.:]*)/;

/** The same error, with the path of the event's field. */
export function blamed(cause: unknown, event: EventInput, index: number): unknown {
  if (!(cause instanceof SiltError)) return cause;
  const [call] = callsIn(event);
  const path = `events[${index}].${call}`;
  const lines = cause.message.split('\n').map((line) => {
    if (line.startsWith('name:')) return call === 'removeCollider' ? line.replace('name', path) : `${path}.${line}`;
    return ARGUMENT.test(line) ? line.replace(ARGUMENT, path) : `${path}: ${line}`;
  });
  return new SiltError(cause.code, lines.join('\n'), { cause });
}

/** Each with its index, by time and then as written. */
export function inOrder(events: readonly EventInput[] = []): [index: number, event: EventInput][] {
  return [...events.entries()].sort(([, a], [, b]) => a.time - b.time);
}
