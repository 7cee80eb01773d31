import type { Scene } from 'silt-mpm';
import type { Frame } from './run.ts';

export const SLAB_CELLS = 4;

type Shape = NonNullable<Scene['bodies']>[number]['shape'];
type Thing = { shape: Shape; velocity?: readonly number[]; oscillation?: { amplitude?: readonly number[] } };

function turned([x, y]: readonly number[], degrees: number): number[] {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos * x - sin * y, sin * x + cos * y];
}

/** Turns a plane scene of boxes and planes about zero, gravity and all, so that it lies across the grid. */
export function turn(scene: Scene, degrees: number): Scene {
  const turnThing = <Kind extends Thing>(thing: Kind): Kind => {
    const { shape, velocity } = thing;
    const middle = shape.type === 'box' && shape.min.map((low, axis) => (low + shape.max[axis]) / 2);
    const center = middle || (shape.type === 'plane' ? shape.point : [0, 0]);
    const position = turned(center, degrees).map((value, axis) => value - center[axis]);
    const pose = { position, rotation: degrees };
    return { ...thing, shape: { ...shape, pose }, ...(velocity && { velocity: turned(velocity, degrees) }) };
  };
  const { gravity = [0, -9.81], bodies, emitters, colliders } = scene;
  return {
    ...scene,
    gravity: turned(gravity, degrees),
    bodies: bodies?.map(turnThing),
    emitters: emitters?.map(turnThing),
    colliders: colliders?.map(turnThing),
  };
}

/** A frame of a turned scene, in the axes in which the scene was written. */
export function turnBack(frame: Frame, degrees: number): Frame {
  const [positions, velocities] = [frame.positions.slice(), frame.velocities.slice()];
  for (const vectors of [positions, velocities]) {
    for (let at = 0; at < vectors.length; at += frame.dim)
      vectors.set(turned([vectors[at], vectors[at + 1]], -degrees), at);
  }
  return { ...frame, positions, velocities };
}

/** Of a convex polygon. */
function prism(corners: number[], half: number): Shape {
  const count = corners.length / 2;
  const vertices = [-half, half].flatMap((z) => corners.flatMap((value, at) => (at % 2 ? [value, z] : value)));
  const indices = Array.from({ length: count }, (_, at) => {
    const next = (at + 1) % count;
    const ends = at > 0 && next > 0 ? [0, next, at, count, count + at, count + next] : [];
    return [at, next, count + next, at, count + next, count + at, ...ends];
  });
  return { type: 'mesh', vertices, indices: indices.flat() };
}

/** Gives each vector of a shape a z: a box spans `half` each way, and the rest lie at zero. */
function extrude<Kind extends Thing>(thing: Kind, half: number): Kind {
  if (thing.shape.type === 'polygon') return { ...thing, shape: prism(thing.shape.vertices as number[], half) };
  const z: Record<string, number> = { min: -half, max: half };
  const fields = Object.entries(thing.shape).map(([key, value]) => [
    key,
    Array.isArray(value) ? [...value, z[key] ?? 0] : value,
  ]);
  const shape = Object.fromEntries(fields);
  if (shape.pose) {
    const [cos, sin] = turned([1, 0], shape.pose.rotation / 2);
    shape.pose = { position: [...shape.pose.position, 0], rotation: [0, 0, sin, cos] };
  }
  const { velocity, oscillation } = thing;
  return {
    ...{ ...thing, shape, ...(velocity && { velocity: [...velocity, 0] }) },
    ...(oscillation?.amplitude && { oscillation: { ...oscillation, amplitude: [...oscillation.amplitude, 0] } }),
  };
}

/** The same scene in 3D. Discs become balls; boxes become a slab between slip walls, which is plane strain again. */
export function to3d(scene: Scene): Scene {
  const half = (SLAB_CELLS * scene.cellSize) / 2;
  const isSlab =
    scene.bodies?.every(({ shape }) => shape.type === 'box' || shape.type === 'polygon') &&
    (scene.colliders || scene.pins);
  const sides = (isSlab && !scene.periodic ? [-1, 1] : []).map((side) => ({
    shape: { type: 'plane' as const, point: [0, 0, side * half], normal: [0, 0, -side] },
    boundary: 'slip' as const,
  }));
  return {
    ...scene,
    dim: 3,
    // What has no end along the flow has none across it.
    ...(scene.periodic && { periodic: { ...scene.periodic, z: [-half, half] } }),
    ...(scene.gravity && { gravity: [...scene.gravity, 0] }),
    ...(scene.origin && { origin: [...scene.origin, 0] }),
    bodies: scene.bodies?.map((body) => extrude(body, half)),
    emitters: scene.emitters?.map(({ rate, ...emitter }) => ({
      ...extrude(emitter, half),
      rate: rate && 2 * half * rate,
    })),
    inlets: scene.inlets?.map(({ discharge, direction, ...inlet }) => ({
      ...extrude(inlet, half),
      ...(discharge && { discharge: 2 * half * discharge, direction: [...direction!, 0] }),
    })),
    outlets: scene.outlets?.map((outlet) => extrude(outlet, 4 * half)),
    absorbers: scene.absorbers?.map((absorber) => extrude(absorber, half)),
    gauges: scene.gauges?.map(({ point, normal, name }) => ({
      name,
      point: [...point, 0],
      normal: normal && [...normal, 0],
    })),
    probes: scene.probes?.map((probe) => extrude(probe, half)),
    pins: scene.pins?.map((pin) => extrude(pin, 4 * half)),
    colliders: [...(scene.colliders ?? []).map((collider) => extrude(collider, 4 * half)), ...sides],
  };
}

/** The scene in the rig's dimensions, for one that is no slab: in 3D discs become balls, and boxes as deep as wide. */
export function inTheRound(scene: Scene, dim: 2 | 3): Scene {
  const deepen = <Kind extends Thing>(thing: Kind): Kind =>
    extrude(thing, thing.shape.type === 'box' ? (thing.shape.max[0] - thing.shape.min[0]) / 2 : 0);
  if (dim === 2) return scene;
  const { bodies, pins, colliders } = scene;
  return { ...scene, dim, bodies: bodies?.map(deepen), pins: pins?.map(deepen), colliders: colliders?.map(deepen) };
}
