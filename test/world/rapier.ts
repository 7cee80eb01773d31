import RAPIER2 from '@dimforge/rapier2d-compat';
import RAPIER3 from '@dimforge/rapier3d-compat';

await Promise.all([RAPIER2.init(), RAPIER3.init()]);

export const packages = { 2: RAPIER2, 3: RAPIER3 };
export const vector = ([x, y, z]) => ({ x, y, z });
export const numbers = ({ x, y, z }) => (z === undefined ? [x, y] : [x, y, z]);

/** What a user would have: a world, and a way to put a body with its colliders in it. */
export function userWorld(dim, gravity = -9.81) {
  const rapier = packages[dim];
  const world = new rapier.World(dim === 2 ? { x: 0, y: gravity } : { x: 0, y: gravity, z: 0 });
  const add = (kind, position, ...colliders) => {
    const body = world.createRigidBody(rapier.RigidBodyDesc[kind]().setTranslation(...position));
    for (const collider of colliders) world.createCollider(collider, body);
    return body;
  };
  return { rapier, world, add, shapes: rapier.ColliderDesc };
}
