import package::math::basics::{largest, outer};
import package::solver::bindings::{frame, parts, world};
import package::solver::ledger::book;
import package::solver::walls::{arm_to, near_count, near_part, part_surface, wall_velocity};

const SEPARATE = 0u;
const SLIP = 1u;
const STICK = 2u;

// In contact radii. A particle never comes nearer than SKIN. A stick or slip wall takes hold of it within CAPTURE,
// and loses it past RELEASE.
const SKIN = 0.125;
const CAPTURE = 1.5;
const RELEASE = 3.0;

// A free body that is lighter than the particles on it meets softer springs, down to this share, so that it stays
// stable with its own mass.
const SOFTEST = 0.25;

// In the first word of a grip: the particle is inside a wall, and is on its way out with no force.
const BURIED = 0x1p100f;

// A particle that is about to move at `velocity` for `travel`: cells for each m/s.
struct Mover {
  tile: u32,
  // It lies `local` cells from the node `origin`.
  origin: vec3u,
  local: vec3f,
  velocity: vec3f,
  travel: f32,
  density: f32,
  fluid: bool,
  pressed: bool,
}

// Walls act on particles, not on nodes, so that they act where they are drawn however thin they are.
struct Contact {
  // Cells that the particle moves.
  step: vec3f,
  // How far it has strained the hold of a wall.
  grip: vec3f,
  acceleration: vec3f,
  // The change in what it scatters from one node to the next. A wall adds to it, as its force acts on the wall and
  // not at the particle.
  affine: mat3x3f,
}

// A particle and a part of a wall.
struct Touch {
  part: u32,
  wall: u32,
  normal: vec3f,
  // Before the particle's step, and after it.
  distance: f32,
  gap: f32,
  motion: vec3f,
  // From the wall's centre to the particle, before its step.
  arm: vec3f,
}

// What is kept of the touch that has the grip.
struct Gripper {
  part: u32,
  normal: vec3f,
  gap: f32,
}

fn is_buried(grip: vec3f) -> bool {
  return grip.x == BURIED;
}

fn touch_of(mover: Mover, index: u32, step: vec3f) -> Touch {
  let part = near_part(mover.tile, index);
  let wall = parts[part].wall;
  let arm = arm_to(wall, mover.origin, mover.local);
  let motion = wall_velocity(wall, arm);
  // Carried along with the wall, the particle is on the side where it was, so even a thin wall cannot skip it.
  let surface = part_surface(part, arm + mover.travel * motion);
  let gap = surface.distance + dot(surface.normal, step - mover.travel * motion);
  return Touch(part, wall, surface.normal, surface.distance, gap, motion, arm);
}

fn apply(contact: ptr<function, Contact>, mover: Mover, touch: Touch, full: vec3f) {
  let heft = world.walls[touch.wall].heft;
  let softness = select(1, clamp(heft / (frame.contact_radius * mover.density), SOFTEST, 1), heft > 0);
  let acceleration = softness * full;
  (*contact).acceleration += acceleration;
  (*contact).affine -= outer(acceleration, (4 * frame.dt * touch.gap) * touch.normal);
  let to_wall = touch.arm + (*contact).step - touch.gap * touch.normal;
  @if(SCATTERS) { book(touch.part, touch.wall, to_wall, -full, softness * mover.density); }
}

// Keeps the directions in which a boundary holds, up to a length.
fn keep_held(vector: vec3f, boundary: u32, normal: vec3f, limit: f32) -> vec3f {
  let along = dot(vector, normal) * normal;
  let held = select(select(vector, along, boundary == SLIP), vector - along, boundary == SEPARATE);
  let size = length(held);
  return select(held, held * (limit / size), size > limit);
}

// A spring on the particle's slide along or away from the wall (Cundall and Strack 1979).
fn hold(contact: ptr<function, Contact>, mover: Mover, gripper: Gripper, friction: f32) {
  let wall = parts[gripper.part].wall;
  let arm = arm_to(wall, mover.origin, mover.local);
  let touch = Touch(gripper.part, wall, gripper.normal, 0, gripper.gap, wall_velocity(wall, arm), arm);
  let stiffness = frame.contact_stiffness;
  let boundary = world.walls[touch.wall].boundary;
  let limit = select(stiffness * frame.contact_radius, friction, boundary == SEPARATE);
  let slide = (*contact).grip + (*contact).step - mover.travel * touch.motion;
  // Friction only drags on a fluid. Held still, a film of it would bear any load.
  let creeps = mover.fluid && boundary == SEPARATE;
  (*contact).grip = keep_held(slide, boundary, touch.normal, select(limit / stiffness, 0, creeps));
  let pull = stiffness * (*contact).grip + frame.contact_damping * (mover.velocity - touch.motion);
  apply(contact, mover, touch, -keep_held(pull, boundary, touch.normal, limit));
}

// Moves a particle, and finds the force of the walls where it lands. The walls have already moved.
// A buried particle goes toward where no wall pushes on it, as fast as the speed limit lets it.
fn resolve_contact(contact: ptr<function, Contact>, mover: Mover) {
  let grip = (*contact).grip;
  let radius = frame.contact_radius;
  let hold_range = radius * select(CAPTURE, RELEASE, any(grip != vec3f(0)));
  let moving = mover.travel > 0;
  // One wall has the grip: the nearest sticky one, or else the one with the most friction, or else the nearest slip one.
  var gripper: Gripper;
  var strongest = 0.0;
  var friction_limit = 0.0;
  var buried = false;
  for (var index = 0u; index < near_count(mover.tile); index++) {
    var touch = touch_of(mover, index, (*contact).step);
    let wall = &world.walls[touch.wall];
    if touch.gap >= RELEASE * radius {
      continue;
    }
    if is_buried(grip) {
      (*contact).step += select(0, max(radius - touch.gap, 0), moving) * touch.normal;
      continue;
    }
    var clearance = 0.0;
    @if(READS_HOME) { clearance = f32((*wall).fresh) * radius; }
    if touch.distance < clearance {
      buried = true;
      continue;
    }
    if touch.gap < SKIN * radius && moving {
      (*contact).step += (SKIN * radius - touch.gap) * touch.normal;
    }
    touch.gap = max(touch.gap, SKIN * radius);
    let spring = frame.contact_stiffness * max(radius - touch.gap, 0);
    // The dashpot never outweighs the spring: the force starts from zero and never pulls.
    let push = spring + clamp(frame.contact_damping * dot(touch.normal, touch.motion - mover.velocity), -spring, spring);
    if push > 0 {
      apply(contact, mover, touch, push * touch.normal);
    }
    // Fluid under pressure stays on a slip wall by itself, and held there it could never rejoin the flow.
    if mover.pressed && (*wall).boundary == SLIP {
      continue;
    }
    var claim = (*wall).friction * push;
    if (*wall).boundary == SEPARATE {
      friction_limit += claim;
    } else {
      claim = select(0, select(1e20, 1e-20, (*wall).boundary == SLIP) / touch.gap, touch.gap < hold_range);
    }
    if claim > strongest {
      strongest = claim;
      gripper = Gripper(touch.part, touch.normal, touch.gap);
    }
  }
  if strongest > 0 {
    hold(contact, mover, gripper, friction_limit);
  } else {
    (*contact).grip = vec3f(0);
  }
  let out = moving && largest(abs((*contact).step)) <= 1.001 * frame.speed_limit * mover.travel;
  if buried || (is_buried(grip) && !out) {
    (*contact).grip = vec3f(BURIED, 0, 0);
  }
}
