import package::math::basics::outer;
import package::solver::bindings::{frame, parts, world};
import package::solver::walls::{arm_to, near_count, near_part, part_surface, wall_velocity};

const SEPARATE = 0u;
const SLIP = 1u;
const STICK = 2u;

// In contact radii. A particle never comes nearer than SKIN. A stick or slip wall takes hold of it within CAPTURE,
// and loses it past RELEASE.
const SKIN = 0.125;
const CAPTURE = 1.5;
const RELEASE = 3.0;

// Walls act on particles, not on nodes, so that they act where they are drawn however thin they are.
struct Contact {
  // Cells that the particle moves.
  step: vec3f,
  // How far it has strained the hold of a wall.
  grip: vec3f,
  acceleration: vec3f,
  // Σ acceleration ⊗ (cells from the particle to the wall): a wall's force acts on the wall, not on the particle.
  moment: mat3x3f,
}

// The wall that has the particle's grip: the nearest that holds on, or else the one with the most friction.
struct Gripper {
  normal: vec3f,
  gap: f32,
  motion: vec3f,
  wall: u32,
  claim: f32,
}

fn apply(contact: ptr<function, Contact>, acceleration: vec3f, normal: vec3f, gap: f32) {
  (*contact).acceleration += acceleration;
  (*contact).moment -= outer(acceleration, gap * normal);
}

// Keeps the directions in which a boundary holds, up to a length.
fn keep_held(vector: vec3f, boundary: u32, normal: vec3f, limit: f32) -> vec3f {
  let along = dot(vector, normal) * normal;
  let held = select(select(vector, along, boundary == SLIP), vector - along, boundary == SEPARATE);
  let size = length(held);
  return select(held, held * (limit / size), size > limit);
}

// A spring on the particle's slide along or away from the wall (Cundall and Strack 1979).
fn hold(contact: ptr<function, Contact>, gripper: Gripper, velocity: vec3f, travel: f32, friction: f32) {
  let stiffness = frame.contact_stiffness;
  let boundary = world.walls[gripper.wall].boundary;
  let limit = select(stiffness * frame.contact_radius, friction, boundary == SEPARATE);
  let slide = (*contact).grip + (*contact).step - travel * gripper.motion;
  (*contact).grip = keep_held(slide, boundary, gripper.normal, limit / stiffness);
  let pull = stiffness * (*contact).grip + frame.contact_damping * (velocity - gripper.motion);
  apply(contact, -keep_held(pull, boundary, gripper.normal, limit), gripper.normal, gripper.gap);
}

// Moves a particle at `velocity` for `travel` (cells for each m/s), and finds the force of the walls where it lands.
// The walls have already moved.
fn resolve_contact(
  tile: u32, origin: vec3u, local: vec3f, velocity: vec3f, grip: vec3f, travel: f32, pressed: bool
) -> Contact {
  let radius = frame.contact_radius;
  let hold_range = radius * select(CAPTURE, RELEASE, any(grip != vec3f(0)));
  var contact = Contact(travel * velocity, grip, vec3f(0), mat3x3f());
  var gripper: Gripper;
  var friction_limit = 0.0;
  for (var index = 0u; index < near_count(tile); index++) {
    let part = near_part(tile, index);
    let wall = parts[part].wall;
    let arm = arm_to(wall, origin, local);
    let motion = wall_velocity(wall, arm);
    // Carried along with the wall, the particle is on the side where it was, so even a thin wall cannot skip it.
    let surface = part_surface(part, arm + travel * motion);
    let normal = surface.normal;
    var gap = surface.distance + dot(normal, contact.step - travel * motion);
    if gap >= RELEASE * radius {
      continue;
    }
    if gap < SKIN * radius && travel > 0 {
      contact.step += (SKIN * radius - gap) * normal;
    }
    gap = max(gap, SKIN * radius);
    let spring = frame.contact_stiffness * max(radius - gap, 0);
    // The dashpot never outweighs the spring: the force starts from zero and never pulls.
    let push = spring + clamp(frame.contact_damping * dot(normal, motion - velocity), -spring, spring);
    apply(&contact, push * normal, normal, gap);
    // Fluid under pressure stays on a slip wall by itself, and held there it could never rejoin the flow.
    if pressed && world.walls[wall].boundary == SLIP {
      continue;
    }
    var claim = world.walls[wall].friction * push;
    if world.walls[wall].boundary == SEPARATE {
      friction_limit += claim;
    } else {
      claim = select(0, 1e20 / gap, gap < hold_range);
    }
    if claim > gripper.claim {
      gripper = Gripper(normal, gap, motion, wall, claim);
    }
  }
  if gripper.claim > 0 {
    hold(&contact, gripper, velocity, travel, friction_limit);
  } else {
    contact.grip = vec3f(0);
  }
  return contact;
}
