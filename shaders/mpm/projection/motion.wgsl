// The colliders in an incompressible step. The solve needs their velocities while they still stand where the particles
// last met them. So they are steered first, and move once the liquid's load on the free bodies is known.
import constants::{COLLIDER_THREADS, HOLDING_SWEEPS, RESTING_SPEED};
import package::math::basics::{conjugate, rotate, solve};
import package::mpm::bindings::{blocks, frame, pieces, world};
import package::mpm::colliders::geometry::piece_velocity;
import package::mpm::colliders::impulses::{Load, take_load};
import package::mpm::colliders::motion::{accelerate, add_load, add_seepage, move_collider, set_motion};
import package::mpm::colliders::stops::{apply_stops, gyration_of, own_motion, push_along, shortfall};
import package::mpm::sleep::nodes::any_asleep;

// Velocities lie half a step behind positions, as in a leapfrog, so gravity's first kick is half.
fn step_gravity() -> vec3f {
  return select(1, 0.5, world.clock.substeps == 1) * frame.gravity;
}

fn pivot_of(index: u32) -> vec3f {
  return rotate(world.colliders[index].rotation, world.colliders[index].pivot);
}

// Takes a motion to the speeds of the stops that a body rests on, or a change of motion to none along them. Every other
// sweep runs backwards, which keeps the pressure's operator symmetric.
fn hold(index: u32, motion: mat2x3f, is_change: bool) -> mat2x3f {
  let count = world.colliders[index].stop_count;
  var held = motion;
  for (var turn = 0u; turn < HOLDING_SWEEPS * count; turn++) {
    let at = select(turn % count, count - 1 - turn % count, turn / count % 2 == 1);
    if (world.colliders[index].held_stops & (1u << at)) != 0 {
      held += push_along(index, at, shortfall(index, at, held, f32(!is_change)));
    }
  }
  return held;
}

// Sets a free body's motion to its own, as far as the stops that it rests on allow.
fn steer_along_stops(index: u32) {
  let collider = &world.colliders[index];
  let motion = hold(index, own_motion(index), false);
  (*collider).spin = motion[1] + (*collider).sweep_spin;
  (*collider).velocity = motion[0] + (*collider).sweep_velocity - frame.cell_size * cross((*collider).spin, pivot_of(index));
}

// A free body gets the motion that it would have with no liquid. Its own is kept apart from what its stops leave of that.
fn steer_body(index: u32) {
  let collider = &world.colliders[index];
  let before = own_motion(index);
  (*collider).earlier_velocity = before[0];
  (*collider).earlier_spin = before[1];
  accelerate(index, Load(), step_gravity());
  (*collider).held_stops = 0;
  for (var at = 0u; at < (*collider).stop_count; at++) {
    let rests = shortfall(index, at, before, 1) > -RESTING_SPEED * frame.speed_limit;
    (*collider).held_stops |= u32(rests || shortfall(index, at, own_motion(index), 1) > 0) << at;
  }
  steer_along_stops(index);
}

fn steer_collider(index: u32) {
  let collider = &world.colliders[index];
  if frame.settling != 0 {
    (*collider).velocity = vec3f(0);
    (*collider).spin = vec3f(0);
  } else if (*collider).mass > 0 {
    steer_body(index);
  } else if (*collider).moves != 0 {
    set_motion(index);
  }
}

// What liquid slides against. For a free body that is its motion before this step, since even one at rest is now falling.
fn wall_velocity(piece: u32, arm: vec3f) -> vec3f {
  let index = pieces[piece].collider;
  let collider = &world.colliders[index];
  if (*collider).mass == 0 || frame.settling != 0 {
    return piece_velocity(piece, arm);
  }
  let turning = cross((*collider).earlier_spin + (*collider).sweep_spin, arm - pivot_of(index));
  return (*collider).earlier_velocity + (*collider).sweep_velocity + frame.cell_size * turning;
}

// What a load adds in a step to the velocity of a free body's pivot, and to its spin.
fn response_to(index: u32, load: Load) -> mat2x3f {
  let collider = &world.colliders[index];
  let rate = frame.dt / ((*collider).mass + (*collider).grip_mass);
  let torque = (rate / frame.cell_size) * (load.torque - cross(pivot_of(index), load.force));
  let spin = rotate((*collider).rotation, solve(gyration_of(index), rotate(conjugate((*collider).rotation), torque)));
  let hinge = (*collider).hinge;
  if any(hinge != vec3f(0)) {
    return mat2x3f(vec3f(0), dot(spin, hinge) * hinge);
  }
  return mat2x3f(rate * load.force, spin);
}

fn answer_load(index: u32, load: Load) {
  let response = response_to(index, load);
  world.colliders[index].own_velocity += response[0];
  world.colliders[index].own_spin += response[1];
}

// Liquid that sleeps bears on a collider as it last did. No free body is near it, so this is only for the reading.
@if(SLEEP)
fn bear_sleepers(index: u32, load: Load) {
  let collider = &world.colliders[index];
  if any_asleep() {
    add_load(index, Load((*collider).resting_force, (*collider).resting_torque / frame.cell_size, 0, 0));
  } else {
    (*collider).resting_force = load.force;
    (*collider).resting_torque = frame.cell_size * load.torque;
  }
}

fn finish_collider(index: u32) {
  let collider = &world.colliders[index];
  let load = take_load(index);
  add_seepage(index);
  add_load(index, load);
  @if(SLEEP) { bear_sleepers(index, load); }
  if (*collider).moves == 0 || frame.settling != 0 {
    return;
  }
  if (*collider).mass > 0 {
    answer_load(index, load);
    for (var sweep = 0u; sweep < HOLDING_SWEEPS; sweep++) {
      apply_stops(index);
    }
    (*collider).velocity = (*collider).own_velocity + (*collider).sweep_velocity;
    (*collider).spin = (*collider).own_spin + (*collider).sweep_spin;
    (*collider).grip_mass = 0;
  }
  move_collider(index);
}

@compute @workgroup_size(COLLIDER_THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < frame.collider_count && blocks.head.ready != 0 {
    finish_collider(thread.x);
  }
}
