// One step of a coupling with a delay. Rapier steps first, and what it did to each body goes to Silt for the same step.
// Only the material's answer comes late. All of it is in the world's units.
import { quat, vec3 } from 'gl-matrix';
import { SiltError } from '../../errors.ts';
import { cross, rotated } from '../../math/turns.ts';
import { lift, scaled, type Quat } from '../../math/vectors.ts';
import { armOf } from '../../scene/energy.ts';
import { pointSpeed } from '../../scene/prescribed-motion.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { composePoses, toLocal, toWorld, type Pose } from '../../shapes/shape.ts';
import type { ColliderState } from '../../simulation/simulator.ts';
import { IDENTITY, poseInput, spinInput, type Rapier } from './api.ts';
import { bear, bearingsOf } from './bearings.ts';
import { catchUp, follow, isSteered, massOf, move } from './bodies.ts';
import {
  loadBetween,
  loadInput,
  loadInSilt,
  meanVelocityShare,
  motionInRapier,
  motionInSilt,
  NO_LOAD,
  stepWithEffects,
  type Effect,
  type Load,
  type Mass,
  type Motion,
} from './exchange.ts';
import { forecast, type StepCommand } from './forecast.ts';
import type { Link, Links, Sides } from './links.ts';
import { dashpot, drawingLoad, guidance, isClear, noteReading, noteTouch, type BodyStep } from './tracking.ts';

/** A free body as the step begins. Motions are of the centre of mass. */
interface Drawn {
  /** As Rapier has it, less what the user has added to its velocity since the last step. If it is clear, `goal`. */
  from: Motion;
  /** As Silt is taken to have it. */
  goal: Motion;
  start: StepCommand['start'];
  load: Load;
}

function centered(motion: Motion, { centroid }: Mass): Motion {
  return { ...motion, position: toWorld(lift(), motion, centroid) };
}

function poseIn(frame: Pose, { position, rotation }: Pose): Pose {
  const undo = quat.conjugate([0, 0, 0, 1], frame.rotation);
  return { position: toLocal(lift(), frame, position), rotation: quat.multiply(undo, undo, rotation) as Quat };
}

/** Each piece is a free body in Silt, and only a reading in every step keeps them together. */
export function refuseBodiesInPieces(links: Links): void {
  const seen = new Map<Rapier.RigidBody | null, string>();
  for (const link of links.all.values()) {
    if (!links.colliderOf(link).body) continue;
    const other = seen.get(links.bodyOf(link));
    if (other) {
      const fault = 'are pieces of one dynamic body, which a coupling with a delay cannot keep together';
      const mend = 'Make it one shape, or leave all but one out with "filter"';
      throw new SiltError('unsupported', `${other} and ${link.name} ${fault}. ${mend}.`);
    }
    seen.set(links.bodyOf(link), link.name);
  }
}

export class DelayedStep {
  private readonly dt: number;

  constructor(
    private readonly sides: Sides,
    private readonly links: Links,
    private readonly seconds: number,
    private readonly delay: number,
  ) {
    this.dt = sides.units.toRapier('time', seconds);
  }

  /** Steps the world, and gives the simulation its collider commands for the same step. */
  begin(stepWorld: () => void): void {
    const { sides, links, dt } = this;
    links.update();
    refuseBodiesInPieces(links);
    const drawn = new Map<Link, Drawn>();
    const effects = new Map<Rapier.RigidBody, Effect[]>();
    for (const link of links.all.values()) {
      const body = links.bodyOf(link);
      if (links.colliderOf(link).body) drawn.set(link, this.draw(link, body!));
      else if (link.source) catchUp(link, links, dt, sides);
      else this.steer(link, body!);
      if (!body?.isDynamic()) continue;
      // A shape with no volume is only steered in Silt, and its load is passed on as it is.
      const { from, load } = drawn.get(link) ?? { from: links.poseOf(link), load: link.felt };
      effects.set(body, [...(effects.get(body) ?? []), { point: from.position, load, nudge: NO_LOAD }]);
    }
    stepWithEffects(effects, sides.dim, stepWorld);
    for (const link of links.all.values()) {
      if (!links.exists(link)) continue;
      if (drawn.has(link)) this.guide(link, drawn.get(link)!);
      else link.left = links.poseOf(link);
    }
  }

  /** Takes in the reading of the oldest of the `unread` steps. A collider that is newer than that has no part in it. */
  read(states: readonly ColliderState[], unread: number): void {
    const { sides, links } = this;
    for (const reading of states) {
      const link = links.all.get(reading.name);
      if (!link || !links.exists(link)) continue;
      const { track, course } = link;
      const state = sides.units.stateToRapier(reading);
      const load = loadInSilt(state);
      const body = links.bodyOf(link);
      if (body?.isDynamic() && load.force.some((value) => value !== 0)) body.wakeUp();
      // A step that threw has left no reading.
      for (const steps of [course?.aims, track?.commands]) steps?.splice(0, steps.length - unread);
      if (course?.aims.length === unread) course.error = poseIn(course.aims.shift()!, resolvePose(state));
      if (!track) link.felt = load;
      else if (track.commands.length === unread) {
        const step = this.stepOf(link);
        const motion = motionInSilt(state);
        vec3.subtract(load.torque, load.torque, cross(rotated(step.mass.centroid, motion.rotation), load.force));
        noteReading(track, centered(motion, step.mass), load, step);
      }
    }
  }

  private stepOf(link: Link): BodyStep {
    const { sides, links, dt, delay } = this;
    return { mass: massOf(links.colliderOf(link), sides), gravity: sides.scene.gravity, dt, delay };
  }

  /** The host knows where a collider that is not free is going, and readings only correct that. */
  private steer(link: Link, body: Rapier.RigidBody): void {
    const { sides, links } = this;
    const { position, rotation } = sides.simulator.live.poseAfter(links.colliderOf(link), this.seconds);
    const aim = { position: sides.units.pointToRapier(position), rotation };
    (link.course ??= { aims: [], error: IDENTITY }).aims.push(aim);
    if (isSteered(link, links, sides)) follow(link, body, composePoses(aim, link.course.error), sides);
  }

  private draw(link: Link, body: Rapier.RigidBody): Drawn {
    const { sides, links, dt } = this;
    const { dim } = sides;
    const step = this.stepOf(link);
    const { position, jumpPosition, rotation, jumpRotation, velocity, spin } = sides.commands.get(link.name) ?? {};
    const asked = (part?: { serial: number }): boolean => (part?.serial ?? 0) > link.seen;
    const afresh = catchUp(link, links, dt, sides) || !link.track;
    const placed = [position, jumpPosition, rotation, jumpRotation].some(asked);
    const now = centered(motionInRapier(body, link.offset, step.mass), step.mass);
    const start: Partial<Motion> = {
      ...((afresh || placed) && { position: now.position, rotation: now.rotation }),
      ...((afresh || asked(velocity)) && { velocity: now.velocity }),
      ...((afresh || asked(spin)) && { spin: now.spin }),
    };
    // Silt's body may be elsewhere by now, and a sweep from there would throw material.
    if (placed) move(link, { ...poseInput(links.poseOf(link), dim), teleport: true }, sides);
    if (start.velocity) move(link, { velocity: now.velocity.slice(0, dim) }, sides);
    if (start.spin) move(link, { angularVelocity: spinInput(now.spin, dim) }, sides);
    const track = (link.track ??= { known: now, borne: 0, recent: NO_LOAD, load: NO_LOAD, touching: 0, commands: [] });
    const from = { ...now, velocity: link.left.velocity ?? now.velocity, spin: link.left.spin ?? now.spin, ...start };
    const goal = { ...forecast(step.mass, track, step.gravity), ...start };
    if (isClear(track)) return { from: goal, goal, start, load: NO_LOAD };
    return { from, goal, start, load: drawingLoad(track, from, goal, step) };
  }

  private guide(link: Link, { from, goal, start, load: given }: Drawn): void {
    const { sides, links, dt } = this;
    const { world, scene, units, dim } = sides;
    const collider = links.colliderOf(link);
    const body = links.bodyOf(link)!;
    const step = this.stepOf(link);
    const { hinge } = collider.body!;
    const to = centered((link.left = motionInRapier(body, link.offset, step.mass)), step.mass);
    const own = loadBetween(step.mass, from, to, dt, step.gravity, given);
    const bearings = bearingsOf(world, body, own);
    // Silt has the hinge too, so there the body can only turn.
    const { load, stops: met } = bear(step.mass, own, hinge ? [] : bearings.stops, to);
    const share = meanVelocityShare(world, body);
    const { slide, twist, stops } = guidance(met, { from, to, goal }, share, bearings.taut, step);
    noteTouch(link.track!, bearings.touches, this.delay);
    link.track!.commands.push({ dt, start, load, slide, twist, stops });
    const { rate, pulled } = dashpot(link.track!, load, to, step);
    move(link, loadInput(pulled, dim), sides);
    const { length, velocity, spin, time } = units.of;
    sides.simulator.live.guideCollider(collider, {
      slide: hinge ? lift() : scaled(slide, velocity),
      twist: hinge ? scaled(hinge, vec3.dot(hinge, twist) * spin) : scaled(twist, spin),
      stops: stops.map((stop) => ({ ...stop, lever: scaled(stop.lever, length), least: stop.least * velocity })),
      damping: rate / time,
      speed: pointSpeed(scaled(to.velocity, velocity), scaled(to.spin, spin), armOf(collider.shape, scene.bounds)),
    });
    link.seen = sides.commands.get(link.name)!.serial;
  }
}
