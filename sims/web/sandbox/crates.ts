// The crates, which are bodies of a Rapier world.
import RAPIER from '@dimforge/rapier3d-compat';
import type { ColliderState } from 'silt-mpm';
import { BANK, STARTS } from './level.ts';

export const CRATE = 0.16;

export async function createCrates() {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const half = CRATE / 2;
  const bodies = STARTS.map((x, index) => {
    const place = RAPIER.RigidBodyDesc.dynamic().setTranslation(x + 1.6, BANK + half, index % 2 ? -0.3 : 0.3);
    const body = world.createRigidBody(place);
    world.createCollider(RAPIER.ColliderDesc.cuboid(half, half, half).setDensity(400), body);
    return body;
  });
  return { rapier: RAPIER, world, bodies };
}

export type Crates = Awaited<ReturnType<typeof createCrates>>;

const vector = ([x, y, z, w]: number[]) => ({ x, y, z, w });

/** Puts Rapier's bodies where a restored simulation has its copies of them. */
export function placeCrates({ bodies }: Crates, colliders: ColliderState[]): void {
  for (const [index, body] of bodies.entries()) {
    const copy = colliders.find(({ name }) => name === `rapier${index}`)!;
    body.setTranslation(vector(copy.position), true);
    body.setRotation(vector(copy.rotation as number[]), true);
    body.setLinvel(vector(copy.velocity), true);
    body.setAngvel(vector(copy.angularVelocity as number[]), true);
  }
}
