// Penalty contact between a particle and the colliders: a spring and dashpot along the normal, and a friction spring
// across it (Cundall and Strack 1979). It acts on particles, not on nodes, so a collider may be as thin as it likes.
import constants::{BURIED, CAPTURE, CROSSING, NEED_CONTACT, PLANE, RELEASE, SEPARATE, SKIN, SLIP, SOFTEST, STICK};
import package::math::basics::{largest, outer};
import package::mpm::bindings::{frame, pieces, totals, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for, piece_velocity};
import package::mpm::colliders::impulses::add_impulse;
import package::mpm::colliders::wall_function::wall_drag;
import package::shapes::primitives::Surface;

// A particle that is about to move at `velocity` for Δt. `travel` is Δt / Δx.
struct MovingParticle {
  tile: u32,
  // It lies `local` cells from the node `origin`.
  origin: vec3u,
  local: vec3f,
  velocity: vec3f,
  travel: f32,
  density: f32,
  diffusivity: f32,
  fluid: bool,
  in_bulk: bool,
  has_yield_stress: bool,
}

struct Contact {
  // Cells that the particle moves.
  step: vec3f,
  // The stretch of its friction spring, in cells.
  friction_spring: vec3f,
  // What is added to its velocity in the next P2G.
  push: vec3f,
  // P2G's matrix. Contact adds a moment to it, since the force acts at the collider's surface and not at the particle.
  q: mat3x3f,
  // The sum of the normals of the pieces that push on it, and their number.
  sides: vec4f,
}

// A particle and a piece of a collider.
struct ContactPoint {
  piece: u32,
  collider: u32,
  normal: vec3f,
  // Negative if the particle was inside before its step; and the distance after it.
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

// Whether pieces push on a particle from opposite sides: the dot products of their normals add up to under -1/2.
fn is_pinched(sides: vec4f) -> bool {
  return sides.w - dot(sides.xyz, sides.xyz) > 1;
}

fn contact_point(particle: MovingParticle, index: u32, step: vec3f) -> ContactPoint {
  let piece = near_piece(particle.tile, index);
  let collider = pieces[piece].collider;
  let arm = arm_to(collider, particle.origin, particle.local);
  let motion = piece_velocity(piece, arm);
  // The normal must be the one where the particle lands, or a curved wall would drive material along it. But if it may
  // have crossed, it is carried along with the collider instead: then it is on the side where it was. For a plane
  // that is always enough.
  let slide = step - particle.travel * motion;
  var surface = Surface();
  var back = f32(pieces[piece].primitive == PLANE);
  loop {
    let crossing = CROSSING * length(slide);
    surface = piece_surface_for(piece, arm + step - back * slide, NEED_CONTACT, frame.contact_radius + crossing);
    if surface.distance > crossing || crossing == 0 || back == 1 {
      break;
    }
    back = 1;
  }
  let gap = surface.distance + back * dot(surface.normal, slide);
  return ContactPoint(piece, collider, surface.normal, surface.distance, gap, motion, arm);
}

fn apply(contact: ptr<function, Contact>, particle: MovingParticle, touch: ContactPoint, full: vec3f) {
  let areal_density = world.colliders[touch.collider].areal_density;
  let softness = select(1, clamp(areal_density / (frame.contact_radius * particle.density), SOFTEST, 1), areal_density > 0);
  let acceleration = softness * full;
  (*contact).push += frame.dt * acceleration;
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

// Friction only drags on a fluid, along each piece by itself. Held still, a film of it would bear any load.
fn fluid_drag(particle: MovingParticle, touch: ContactPoint, friction: f32) -> vec3f {
  let slide = particle.velocity - touch.motion;
  var limit = friction;
  @if(WALL_FUNCTION) {
    let speed = length(slide - dot(slide, touch.normal) * touch.normal);
    let radius = frame.contact_radius;
    limit += speed * wall_drag(speed, particle.diffusivity, radius * frame.cell_size, touch.gap / radius);
  }
  return keep_held(frame.contact_damping * slide, SEPARATE, touch.normal, limit);
}

// The friction spring resists the particle's slide along the collider, or away from it.
fn apply_friction(contact: ptr<function, Contact>, particle: MovingParticle, anchor: Anchor, friction: f32) {
  let collider = pieces[anchor.piece].collider;
  let arm = arm_to(collider, particle.origin, particle.local);
  let boundary = world.colliders[collider].boundary;
  var lever = anchor.gap;
  // Mud shears so fast that its velocity at the surface may point backward, and a pull there would drive it.
  @if(VISCOPLASTIC) { lever *= f32(!particle.has_yield_stress || boundary != STICK); }
  let touch = ContactPoint(anchor.piece, collider, anchor.normal, 0, lever, piece_velocity(anchor.piece, arm), arm);
  let stiffness = frame.contact_stiffness;
  let limit = select(stiffness * frame.contact_radius, friction, boundary == SEPARATE);
  let slide = (*contact).friction_spring + (*contact).step - particle.travel * touch.motion;
  (*contact).friction_spring = keep_held(slide, boundary, touch.normal, limit / stiffness);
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
      // Another piece has just pushed it through this one.
      if touch.gap < 0 && dot((*contact).step - particle.travel * particle.velocity, touch.normal) < -SKIN * radius {
        atomicAdd(&totals.counters.crushed, 1);
      }
      (*contact).step += (SKIN * radius - touch.gap) * touch.normal;
    }
    touch.gap = max(touch.gap, SKIN * radius);
    let spring = frame.contact_stiffness * max(radius - touch.gap, 0);
    @if(WRITES_PARTICLES && FLIP) { (*contact).sides += f32(spring > 0) * vec4f(touch.normal, 1); }
    // The dashpot never outweighs the spring: the force starts from zero and never pulls.
    let push = spring + clamp(frame.contact_damping * dot(touch.normal, touch.motion - particle.velocity), -spring, spring);
    let drags = particle.fluid && (*collider).boundary == SEPARATE;
    var force = push * touch.normal;
    if drags {
      force -= fluid_drag(particle, touch, (*collider).friction * push);
    }
    if any(force != vec3f(0)) {
      apply(contact, particle, touch, force);
    }
    // A body of fluid stays on a slip collider by itself. Held there, it would pile up and never rejoin the flow.
    if drags || (particle.in_bulk && (*collider).boundary == SLIP) {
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
