// The scene's colliders as Rapier's bodies, in the world's units.
import { quat, vec3 } from 'gl-matrix';
import { svd } from '../../math/svd.ts';
import { toYUp, Y_TO_Z } from '../../math/up.ts';
import { createMat3, lift, type Dim, type Quat, type Vec3 } from '../../math/vectors.ts';
import type { Collider, RigidBody } from '../../scene/collider.ts';
import { massProperties } from '../../shapes/mass.ts';
import type { Piece } from '../../shapes/primitives.ts';
import { trianglesIn } from '../../shapes/sampled/bake.ts';
import { terrainIn } from '../../shapes/sampled/terrain.ts';
import { SOLID_WORDS, STRIDE } from '../../shapes/sampled/triangles.ts';
import { composePoses, toLocal, toWorld, type Pose } from '../../shapes/shape.ts';
import { fromPose, IDENTITY, toRotation, toSpin, toVector, type Rapier, type RapierModule } from './api.ts';
import type { Motion } from './exchange.ts';
import type { Units } from './units.ts';

/** Rapier has no round hollows, so they get this many flat sides to a turn. The corners are 0.3% too far out. */
const SIDES = 40;
/** In its own radii: how far ahead a free body finds a contact, so that it stops at it and not in it. */
const FORESIGHT = 10;
const FRICTIONS = { slip: 0, stick: 1 };

export interface Target {
  rapier: RapierModule;
  world: Rapier.World;
  dim: Dim;
  units: Units;
}

type Desc = Rapier.ColliderDesc;

const sideAngles = Array.from({ length: SIDES }, (_, side) => (2 * Math.PI * side) / SIDES);

function placed(desc: Desc, offset: Vec3): Desc {
  return desc.setTranslation(...offset);
}

/** The walls of a round container, from the tangents to its profile: an outward normal's rise, and a distance. */
function roundWalls({ rapier, dim }: Target, { primitive, size: [radius, half], offset }: Piece): Desc[] {
  const slope = Math.atan2(radius, 2 * half);
  const round = sideAngles.slice(0, SIDES / 2 + 1).map((angle) => angle - Math.PI / 2);
  const tangents =
    primitive === 'capsule'
      ? round.map((rise) => [rise, radius + half * Math.abs(Math.sin(rise))])
      : [primitive === 'cone' ? [slope, half * Math.sin(slope)] : [0, radius]];
  return tangents.flatMap(([rise, distance]) => {
    const sides = Math.ceil(Math.cos(rise) * SIDES - 1e-9) || 1;
    return Array.from({ length: dim === 2 ? Math.min(sides, 2) : sides }, (_, side) => {
      const around = (2 * Math.PI * side) / (dim === 2 ? 2 : sides);
      const inward = [Math.cos(rise) * Math.cos(around), Math.sin(rise), Math.cos(rise) * Math.sin(around)].map(
        (outward) => -outward,
      );
      const wall = new rapier.ColliderDesc(new rapier.HalfSpace(toVector(inward)));
      return placed(wall, vec3.scaleAndAdd(lift(), offset, lift(inward), -distance) as Vec3);
    });
  });
}

function staves({ rapier }: Target, { size: [halfWidth, halfHeight, radius], offset }: Piece): Desc[] {
  return sideAngles.map((angle) => {
    const stave = rapier.ColliderDesc.cuboid(halfWidth, halfHeight, (radius + halfWidth) * Math.tan(Math.PI / SIDES));
    const rotation = quat.setAxisAngle([0, 0, 0, 1], [0, 1, 0], angle) as Quat;
    const position = toWorld(lift(), { position: offset, rotation }, [radius, 0, 0]);
    return placed(stave, position).setRotation(toRotation(rotation, 3));
  });
}

/** Faces have no inside for contact to push out of, so a free solid is cut into convex pieces. */
function faces({ rapier, dim, units }: Target, { data, size }: Piece, free: boolean): Desc {
  const corners = trianglesIn(data!).map((value) => value / units.scale);
  const vertices = dim === 3 ? corners : corners.filter((_, at) => at % 9 < 6 && at % 3 < 2);
  const indices = new Uint32Array(vertices.length / dim).map((_, at) => at);
  const { ColliderDesc, TriMeshFlags } = rapier;
  const convex = free && data![STRIDE] === SOLID_WORDS ? ColliderDesc.convexDecomposition(vertices, indices) : null;
  const sheet = (): Desc =>
    dim === 2
      ? ColliderDesc.polyline(vertices, indices)
      : ColliderDesc.trimesh(vertices, indices, TriMeshFlags.MERGE_DUPLICATE_VERTICES);
  return (convex ?? sheet()).setContactSkin(size[1]);
}

function terrain({ rapier, units }: Target, { data }: Piece): Desc {
  const { heights, columns, width, depth } = terrainIn(data!);
  const rows = heights.length / columns;
  const byColumn = heights.map((_, at) => heights[(at % rows) * columns + Math.floor(at / rows)]);
  const flags = rapier.HeightFieldFlags.FIX_INTERNAL_EDGES;
  const size = toVector(units.toRapier('length', [width, 1, depth]));
  return rapier.ColliderDesc.heightfield(rows - 1, columns - 1, byColumn, size, flags);
}

function convex({ rapier, dim }: Target, { primitive, size, inverted }: Piece): Desc {
  const { ColliderDesc, HalfSpace } = rapier;
  const [radius, half] = size;
  if (primitive === 'plane') return new ColliderDesc(new HalfSpace(toVector(size.map((n) => (inverted ? -n : n)))));
  if (primitive === 'box') return ColliderDesc.cuboid(...size);
  if (primitive === 'capsule') return half > 0 ? ColliderDesc.capsule(half, radius) : ColliderDesc.ball(radius);
  if (primitive === 'ring') return ColliderDesc.cylinder(half, radius);
  if (dim === 3) return ColliderDesc.cone(half, radius);
  return ColliderDesc.convexHull(Float32Array.of(-radius, -half, radius, -half, 0, half))!;
}

/** A plane's size is its normal. Sampled data is scaled where it is read. */
function scaled(piece: Piece, units: Units): Piece {
  const size = piece.primitive === 'plane' ? piece.size : units.toRapier('length', piece.size);
  return { ...piece, size, offset: units.toRapier('length', piece.offset) };
}

/** Rapier's shapes all stand on y. */
function standOnZ(desc: Desc): Desc {
  const { position, rotation } = composePoses(
    { ...IDENTITY, rotation: Y_TO_Z },
    fromPose(desc.translation, desc.rotation),
  );
  return placed(desc, position).setRotation(toRotation(rotation, 3));
}

function shapesOf(target: Target, piece: Piece, free: boolean): Desc[] {
  const { primitive, inverted, size, offset } = piece;
  if (piece.zUp) return shapesOf(target, { ...piece, zUp: false, offset: toYUp('z', offset) }, free).map(standOnZ);
  if (primitive === 'triangles') return [faces(target, piece, free)];
  if (primitive === 'terrain') return [terrain(target, piece)];
  if (inverted && primitive !== 'plane') return roundWalls(target, piece);
  if (primitive === 'ring' && size[2] > 0) return staves(target, piece);
  return [placed(convex(target, piece), offset)];
}

function freeBody(
  { rapier, dim, units }: Target,
  collider: Collider,
  { mass, centroid }: RigidBody,
): Rapier.RigidBodyDesc {
  const density = collider.input.density! / units.of.inertia;
  const inertia = massProperties(collider.shape, dim).inertia.map((value) => value * density);
  const axes = createMat3();
  const principal = new Float64Array(3);
  svd(inertia, axes, principal);
  const frame = quat.fromMat3([0, 0, 0, 1], axes) as Quat;
  const moments = toSpin(dim === 2 ? [0, 0, inertia[8]] : lift(principal), dim);
  const center = toVector(units.toRapier('length', centroid));
  return rapier.RigidBodyDesc.dynamic()
    .setAdditionalMassProperties(units.toRapier('mass', mass), center, moments, toRotation(frame, 3))
    .setSoftCcdPrediction((FORESIGHT * vec3.length(collider.shape.geometry.halfExtents)) / units.scale)
    .setCanSleep(false);
}

function at(desc: Rapier.RigidBodyDesc, { position, rotation }: Pose, dim: Dim): Rapier.RigidBodyDesc {
  return desc.setTranslation(...position).setRotation(toRotation(rotation, dim));
}

/** Gives the handles of the body, whose origin is the shape's centre, and of the post that its hinge is on. */
export function createBodies(target: Target, collider: Collider, pose: Motion): number[] {
  const { rapier, world, dim, units } = target;
  const { body, pieces, boundary } = collider;
  const desc = body ? freeBody(target, collider, body) : rapier.RigidBodyDesc.fixed();
  const made = world.createRigidBody(at(desc, pose, dim));
  const friction = boundary === 'separate' ? collider.friction : FRICTIONS[boundary];
  for (const shape of pieces.flatMap((piece) => shapesOf(target, scaled(piece, units), body !== undefined))) {
    world.createCollider(shape.setDensity(0).setFriction(friction), made);
  }
  if (!body) return [made.handle];
  made.recomputeMassPropertiesFromColliders();
  made.setLinvel(toVector(pose.velocity), true);
  made.setAngvel(toSpin(pose.spin, dim), true);
  if (!body.hinge) return [made.handle];
  // Posed as the body is, the post has the hinge at the same place in its own frame.
  const post = world.createRigidBody(at(rapier.RigidBodyDesc.fixed(), pose, dim));
  const pivot = toVector(units.toRapier('length', body.pivot));
  const axis = toVector(toLocal(lift(), { ...IDENTITY, rotation: pose.rotation }, body.hinge));
  world.createImpulseJoint(rapier.JointData.revolute(pivot, pivot, axis), post, made, true);
  return [made.handle, post.handle];
}
