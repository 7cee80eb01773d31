// One step of a coupling: Rapier's bodies go to Silt, Silt runs, and its result goes through Rapier.
// All of it is in the world's units, so what comes from the scene or goes to it is converted.
import { lift, type Vec3 } from '../../math/vectors.ts';
import type { Collider } from '../../scene/collider.ts';
import { usedMaterials } from '../../scene/resolved.ts';
import type { ColliderState } from '../../simulation/simulator.ts';
import { resolvePose } from '../../shapes/pose.ts';
import { toWorld } from '../../shapes/shape.ts';
import { poseInput, spinInput, type Rapier } from './api.ts';
import { catchUp, follow, isSteered, massOf, move } from './bodies.ts';
import {
  loadBetween,
  loadInput,
  loadInSilt,
  meanVelocityShare,
  motionInRapier,
  motionInSilt,
  NO_LOAD,
  nudgeBetween,
  steadyPart,
  stepWithEffects,
  toward,
  type Effect,
  type Motion,
} from './exchange.ts';
import type { Link, Links, Sides } from './links.ts';

/**
 * Of the way to a new steady load that a light body goes in one step. The material that moves with it outweighs it, and
 * answers late, so the whole way would make it swing on a rope for ever.
 */
const LIGHT_SHARE = { explicit: 0.1, incompressible: 0.2 };

/** Incompressible liquid hands a body back at once the momentum that a contact took, so there every body counts as light. */
function isLight({ input }: Collider, { scene }: Sides): boolean {
  return scene.solver === 'incompressible' || usedMaterials(scene).some(({ density }) => density > input.density!);
}

export class CoupledStep {
  private readonly sent = new Map<Link, Motion>();
  private readonly gravity: Vec3;
  private readonly dt: number;

  /** Gives the simulation its collider commands for a frame of `seconds`. */
  constructor(
    private readonly sides: Sides,
    private readonly links: Links,
    seconds: number,
  ) {
    this.dt = sides.units.toRapier('time', seconds);
    links.update();
    this.gravity = sides.scene.gravity;
    for (const link of links.all.values()) this.send(link);
  }

  /** Steps the world, with the colliders as the frame left them. */
  finish(states: readonly ColliderState[], stepWorld: () => void): void {
    const { sides, links, dt, gravity } = this;
    const effects = new Map<Rapier.RigidBody, Effect[]>();
    const effectOn = new Map<Link, Effect>();
    const pending = states.flatMap((state) => {
      const link = links.all.get(state.name);
      return link && links.exists(link)
        ? [{ link, state: sides.units.stateToRapier(state), body: links.bodyOf(link) }]
        : [];
    });
    for (const { link, state, body } of pending) {
      if (body?.isDynamic()) {
        effectOn.set(link, this.effectOf(link, state));
        if (!effects.has(body)) effects.set(body, []);
        effects.get(body)!.push(effectOn.get(link)!);
        if (state.force.some((value) => value !== 0)) body.wakeUp();
      } else if (isSteered(link, links, sides)) follow(link, body!, resolvePose(state), sides);
    }
    stepWithEffects(effects, sides.dim, stepWorld);
    for (const { link, body } of pending) {
      link.left = links.poseOf(link);
      if (!this.sent.has(link) || !effectOn.has(link)) continue;
      const mass = massOf(links.colliderOf(link), sides);
      const now = motionInRapier(body!, link.offset, mass);
      const felt = loadBetween(mass, this.sent.get(link)!, now, dt, gravity, effectOn.get(link)!.load);
      const share = isLight(links.colliderOf(link), sides) ? LIGHT_SHARE[sides.scene.solver] : 1;
      Object.assign(link, { felt, steady: toward(link.steady, steadyPart(link.felt, felt), share) });
    }
  }

  private send(link: Link): void {
    const { sides, links, dt } = this;
    const { dim } = sides;
    const collider = links.colliderOf(link);
    if (!link.source && !collider.body) return;
    catchUp(link, links, dt, sides);
    if (collider.body) {
      const motion = motionInRapier(links.bodyOf(link)!, link.offset, massOf(collider, sides));
      const { position, rotation } = poseInput(links.poseOf(link), dim);
      const to = {
        ...(!collider.body.hinge && { position, velocity: motion.velocity.slice(0, dim) }),
        rotation,
        angularVelocity: spinInput(motion.spin, dim),
        // Swept there, it would push incompressible liquid, which would push it back faster, and it would bounce for ever.
        ...(sides.scene.solver === 'incompressible' && { teleport: true }),
        ...loadInput(link.steady, dim),
      };
      move(link, to, sides);
      this.sent.set(link, motion);
    }
    link.seen = sides.commands.get(link.name)?.serial ?? 0;
  }

  private effectOf(link: Link, state: ColliderState): Effect {
    const { sides, links, dt } = this;
    const from = this.sent.get(link);
    const to = motionInSilt(state);
    // A shape with no volume is only steered in Silt.
    if (!from) return { point: to.position, load: loadInSilt(state), nudge: NO_LOAD };
    const mass = massOf(links.colliderOf(link), sides);
    return {
      point: toWorld(lift(), from, mass.centroid),
      load: loadBetween(mass, from, to, dt, this.gravity, link.steady),
      nudge: nudgeBetween(mass, from, to, dt, meanVelocityShare(sides.world, links.bodyOf(link)!)),
    };
  }
}
