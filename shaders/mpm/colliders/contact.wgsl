// Penalty contact between a particle and the colliders: a spring and dashpot along the normal, and a friction spring
// across it (Cundall and Strack 1979). It acts on particles, not on nodes, so a collider may be as thin as it likes.
import constants::{BURIED, CAPTURE, RELEASE, SEPARATE, SKIN, SLIP, SOFTEST};
import package::math::basics::{largest, outer};
import package::mpm::bindings::{frame, pieces, world};
import package::mpm::colliders::geometry::{arm_to, collider_velocity, near_count, near_piece, piece_surface};
import package::mpm::colliders::impulses::add_impulse;

// A particle that is about to move at `velocity` for Δt. `travel` is Δt / Δx.
struct MovingParticle {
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

struct Contact {
  // Cells that the particle moves.
  step: vec3f,
  // The stretch of its friction spring, in cells.
  friction_spring: vec3f,
  acceleration: vec3f,
  // P2G's matrix. Contact adds a moment to it, since the force acts at the collider's surface and not at the particle.
  q: mat3x3f,
}

// A particle and a piece of a collider.
struct ContactPoint {
  piece: u32,
  collider: u32,
  normal: vec3f,
  // Before the particle's step, and after it.
  distance: f32,
  gap: f32,
  motion: vec3f,
  // From the collider's centre to the particle, before its step.
  arm: vec3f,
}

// Where the friction spring is attached.
struct Anchor {
  piece: u32,
  normal: vec3f,
  gap: f32,
}

fn is_buried(friction_spring: vec3f) -> bool {
  return friction_spring.x == BURIED;
}

fn contact_point(particle: MovingParticle, index: u32, step: vec3f) -> ContactPoint {
  let piece = near_piece(particle.tile, index);
  let collider = pieces[piece].collider;
  let arm = arm_to(collider, particle.origin, particle.local);
  let motion = collider_velocity(collider, arm);
  // Carried along with the collider, the particle is on the side where it was, so even a thin collider cannot skip it.
  let surface = piece_surface(piece, arm + particle.travel * motion);
  let gap = surface.distance + dot(surface.normal, step - particle.travel * motion);
  return ContactPoint(piece, collider, surface.normal, surface.distance, gap, motion, arm);
}

fn apply(contact: ptr<function, Contact>, particle: MovingParticle, touch: ContactPoint, full: vec3f) {
  let areal_density = world.colliders[touch.collider].areal_density;
  let softness = select(1, clamp(areal_density / (frame.contact_radius * particle.density), SOFTEST, 1), areal_density > 0);
  let acceleration = softness * full;
  (*contact).acceleration += acceleration;
  (*contact).q -= outer(acceleration, (4 * frame.dt * touch.gap) * touch.normal);
  let to_collider = touch.arm + (*contact).step - touch.gap * touch.normal;
  @if(P2G) { add_impulse(touch.piece, touch.collider, to_collider, -full, softness * particle.density); }
}

// Keeps the directions in which a boundary holds, up to a length.
fn keep_held(vector: vec3f, boundary: u32, normal: vec3f, limit: f32) -> vec3f {
  let along = dot(vector, normal) * normal;
  let held = select(select(vector, along, boundary == SLIP), vector - along, boundary == SEPARATE);
  let size = length(held);
  return select(held, held * (limit / size), size > limit);
}

// The friction spring resists the particle's slide along the collider, or away from it.
fn apply_friction(contact: ptr<function, Contact>, particle: MovingParticle, anchor: Anchor, friction: f32) {
  let collider = pieces[anchor.piece].collider;
  let arm = arm_to(collider, particle.origin, particle.local);
  let touch = ContactPoint(anchor.piece, collider, anchor.normal, 0, anchor.gap, collider_velocity(collider, arm), arm);
  let stiffness = frame.contact_stiffness;
  let boundary = world.colliders[touch.collider].boundary;
  let limit = select(stiffness * frame.contact_radius, friction, boundary == SEPARATE);
  let slide = (*contact).friction_spring + (*contact).step - particle.travel * touch.motion;
  // Friction only drags on a fluid. Held still, a film of it would bear any load.
  let creeps = particle.fluid && boundary == SEPARATE;
  (*contact).friction_spring = keep_held(slide, boundary, touch.normal, select(limit / stiffness, 0, creeps));
  let pull = stiffness * (*contact).friction_spring + frame.contact_damping * (particle.velocity - touch.motion);
  apply(contact, particle, touch, -keep_held(pull, boundary, touch.normal, limit));
}

// Moves a particle, and finds the force of the colliders where it lands. The colliders have already moved.
// A buried particle goes toward where no collider pushes on it, as fast as the speed limit lets it.
fn resolve_contact(contact: ptr<function, Contact>, particle: MovingParticle) {
  let friction_spring = (*contact).friction_spring;
  let radius = frame.contact_radius;
  let hold_range = radius * select(CAPTURE, RELEASE, any(friction_spring != vec3f(0)));
  let moving = particle.travel > 0;
  // The spring goes to the nearest stick collider, else the one with the most friction, else the nearest slip one.
  var anchor: Anchor;
  var strongest = 0.0;
  var friction_limit = 0.0;
  var buried = false;
  for (var index = 0u; index < near_count(particle.tile); index++) {
    var touch = contact_point(particle, index, (*contact).step);
    let collider = &world.colliders[touch.collider];
    if touch.gap >= RELEASE * radius {
      continue;
    }
    if is_buried(friction_spring) {
      (*contact).step += select(0, max(radius - touch.gap, 0), moving) * touch.normal;
      continue;
    }
    var clearance = 0.0;
    @if(READS_PARTICLES) { clearance = f32((*collider).just_placed) * radius; }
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
    let push = spring + clamp(frame.contact_damping * dot(touch.normal, touch.motion - particle.velocity), -spring, spring);
    if push > 0 {
      apply(contact, particle, touch, push * touch.normal);
    }
    // Fluid under pressure stays on a slip collider by itself, and held there it could never rejoin the flow.
    if particle.pressed && (*collider).boundary == SLIP {
      continue;
    }
    var claim = (*collider).friction * push;
    if (*collider).boundary == SEPARATE {
      friction_limit += claim;
    } else {
      claim = select(0, select(1e20, 1e-20, (*collider).boundary == SLIP) / touch.gap, touch.gap < hold_range);
    }
    if claim > strongest {
      strongest = claim;
      anchor = Anchor(touch.piece, touch.normal, touch.gap);
    }
  }
  if strongest > 0 {
    apply_friction(contact, particle, anchor, friction_limit);
  } else {
    (*contact).friction_spring = vec3f(0);
  }
  let out = moving && largest(abs((*contact).step)) <= 1.001 * frame.speed_limit * particle.travel;
  if buried || (is_buried(friction_spring) && !out) {
    (*contact).friction_spring = vec3f(BURIED, 0, 0);
  }
}
