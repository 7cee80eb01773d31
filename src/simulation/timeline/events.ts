// Which of a scene's events have happened, and when the next is due.
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { EventInput } from '../../scene/schema.ts';
import type { EventProgress, Ramp } from '../changes.ts';
import { blamed, inOrder, makeCall, type Target } from './calls.ts';
import { climb, nextStair, startRamp, tickOf, without } from './ramps.ts';

export class Events {
  private readonly all: [index: number, event: EventInput][];
  private readonly tick: number;
  private done: number;
  private ramps: Ramp[];

  constructor(given: ResolvedScene, { passed = -1, ramps = [] }: EventProgress = {}) {
    [this.all, this.tick, this.ramps] = [inOrder(given.input.events), tickOf(given), [...ramps]];
    this.done = this.all.filter(([, { time }]) => time <= passed).length;
  }

  get progress(): EventProgress | undefined {
    const passed = this.all[this.done - 1]?.[1].time;
    const { ramps } = this;
    return passed === undefined && ramps.length === 0 ? undefined : { passed, ramps: [...ramps] };
  }

  /** The time of the next event, or of the next stair of a ramp. */
  get due(): number {
    return Math.min(this.all[this.done]?.[1].time ?? Infinity, ...this.ramps.map((ramp) => nextStair(ramp, this.tick)));
  }

  /** Makes the next change. A ramp that ends as an event comes goes first, so that one ramp starts where another ends. */
  makeNext(target: Target, scene: ResolvedScene): void {
    const { due, tick } = this;
    const at = this.ramps.findIndex((ramp) => nextStair(ramp, tick) <= due + 1e-6 * tick);
    if (at >= 0) {
      const [ramp] = this.ramps.splice(at, 1);
      const rest = climb(target, ramp, tick);
      if (rest) this.ramps.splice(at, 0, rest);
      return;
    }
    const [index, event] = this.all[this.done++];
    try {
      this.ramps = without(this.ramps, event);
      if (event.duration) this.ramps.push(startRamp(scene, event));
      else makeCall(target, event);
    } catch (error) {
      throw blamed(error, event, index);
    }
  }
}
