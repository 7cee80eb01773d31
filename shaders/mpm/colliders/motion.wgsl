// Moves the colliders by one substep: prescribed motion, commands, and Newton-Euler for free bodies.
import constants::TOUCHING_SHARE;
import package::math::basics::{compose, conjugate, diagonal, rotate, solve};
import package::math::ticks::{add_ticks, seconds_between};
import package::mpm::bindings::{frame, world};
import package::mpm::colliders::impulses::{Load, take_load};
import package::mpm::colliders::layout::Segment;
import package::mpm::colliders::stops::apply_stops;
import package::mpm::world::begin_interval;

const TURN = 6.283185307179586;

@group(0) @binding(20) var<storage, read> segments: array<Segment>;

// By its series: WGSL's own sine is only good to 2^-11.
fn sine_of_turns(phase: u32) -> f32 {
  let turns = f32(bitcast<i32>(phase)) * 0x1p-32f;
  let x = TURN * select(turns, sign(turns) / 2 - turns, abs(turns) > 0.25);
  let s = x * x;
  return x * (1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110)))));
}

fn add_motion(index: u32, velocity: vec3f, spin: vec3f, weight: f32) {
  world.colliders[index].velocity += weight * velocity;
  world.colliders[index].spin += weight * spin;
}

// Adds the mean motion of the keyframes and the oscillation over this substep.
fn add_prescribed_motion(index: u32) {
  let collider = &world.colliders[index];
  let dt = frame.dt;
  for (var done = 0.0; (*collider).segment < (*collider).last_segment; (*collider).segment++) {
    let segment = segments[(*collider).segment];
    let until = clamp(seconds_between(segment.end, (*collider).age) / dt, done, 1);
    add_motion(index, segment.velocity, segment.spin, until - done);
    done = until;
    if done == 1 {
      break;
    }
  }
  let ramp = max((*collider).ramp, 1e-20);
  let ramped = min((seconds_between((*collider).age, vec3u(0)) + dt / 2) / ramp, 1);
  let growth = 6 * ramped * (1 - ramped) / ramp;
  let size = ramped * ramped * (3 - 2 * ramped);
  let advance = u32(round(fract((*collider).frequency * dt) * 0x1p32f));
  let phase = (*collider).phase + advance / 2;
  let rate = growth * sine_of_turns(phase) + size * TURN * (*collider).frequency * sine_of_turns(phase + (1u << 30));
  add_motion(index, (*collider).amplitude, (*collider).angle, rate);
  (*collider).phase += advance;
  (*collider).age = add_ticks((*collider).age, frame.ticks);
}

// Newton and Euler, for each kilogram of the body.
fn accelerate(index: u32, load: Load, gravity: vec3f) {
  let collider = &world.colliders[index];
  // First, or in a long step it would take a share of the weight that a liquid has yet to bear.
  (*collider).own_velocity *= 1 - frame.dt * (*collider).damping;
  (*collider).own_spin *= 1 - frame.dt * (*collider).damping;
  let mass = (*collider).mass;
  let rotation = (*collider).rotation;
  let hinge = (*collider).hinge;
  let hinged = any(hinge != vec3f(0));
  let pivot = rotate(rotation, (*collider).pivot);
  let weight = (1 - (*collider).seepage / mass) * gravity + (*collider).applied_force / mass;
  if !hinged {
    (*collider).own_velocity += frame.dt / max(1, TOUCHING_SHARE * load.mass / mass) * (weight + load.force / mass);
  }
  let loads = load.torque - cross(pivot, load.force) + (*collider).applied_torque / frame.cell_size;
  let torque = (loads / mass + cross(rotate(rotation, (*collider).centroid) - pivot, weight)) / frame.cell_size;
  let spin = rotate(conjugate(rotation), (*collider).own_spin);
  let net = rotate(conjugate(rotation), torque) - cross(spin, (*collider).gyration * spin);
  let extra = max(0, TOUCHING_SHARE * load.inertia / mass - (*collider).least_gyration);
  let change = rotate(rotation, solve((*collider).gyration + diagonal(extra), net));
  (*collider).own_spin += frame.dt * select(change, dot(change, hinge) * hinge, hinged);
}

fn move_collider(index: u32) {
  let collider = &world.colliders[index];
  (*collider).playback.now = (*collider).playback.after;
  let before = rotate((*collider).rotation, (*collider).pivot);
  // tan(θ/2) by its series.
  let half_turn = 0.5 * frame.dt * (*collider).spin;
  let turn = vec4f(half_turn * (1 + dot(half_turn, half_turn) / 3), 1);
  (*collider).rotation = normalize(compose(turn, (*collider).rotation));
  let after = rotate((*collider).rotation, (*collider).pivot);
  let fraction = (*collider).fraction + ((frame.dt / frame.cell_size) * (*collider).velocity + (before - after));
  (*collider).whole += round(fraction);
  (*collider).fraction = fraction - round(fraction);
  (*collider).velocity -= frame.cell_size * cross((*collider).spin, after);
}

fn play(index: u32) {
  let collider = &world.colliders[index];
  let playback = &(*collider).playback;
  let ahead = (*playback).now.y + frame.dt * (*playback).fps;
  let next = (*playback).now.x + floor(ahead);
  let count = (*collider).frame_count;
  (*playback).before = (*playback).now;
  (*playback).after = select(vec2f(count - 1, 0), vec2f(f32(u32(next) % u32(count)), fract(ahead)), (*collider).loops != 0 || next < count - 1);
  (*playback).step_rate = select(1 / frame.dt, 0, all((*playback).after == (*playback).now));
}

// Sets the velocity of its pivot, its spin and its change of shape for this substep.
fn set_motion(index: u32) {
  let collider = &world.colliders[index];
  (*collider).velocity = (*collider).own_velocity + (*collider).sweep_velocity;
  (*collider).spin = (*collider).own_spin + (*collider).sweep_spin;
  if (*collider).prescribed != 0 {
    add_prescribed_motion(index);
  }
  if (*collider).playback.fps > 0 {
    play(index);
  }
}

// Adds this substep's load to the frame's mean.
fn add_load(index: u32, load: Load) {
  let collider = &world.colliders[index];
  (*collider).force += (frame.dt / frame.duration) * load.force;
  (*collider).torque += (frame.cell_size * frame.dt / frame.duration) * load.torque;
  (*collider).just_placed = 0;
}

fn add_seepage(index: u32) {
  world.colliders[index].force -= (world.colliders[index].seepage * frame.dt / frame.duration) * frame.gravity;
}

fn advance_collider(index: u32) {
  let collider = &world.colliders[index];
  let load = take_load(index);
  add_seepage(index);
  add_load(index, load);
  if frame.settling != 0 {
    (*collider).velocity = vec3f(0);
    (*collider).spin = vec3f(0);
  } else if (*collider).moves != 0 {
    if (*collider).mass > 0 {
      accelerate(index, load, frame.gravity);
      apply_stops(index);
    }
    set_motion(index);
    move_collider(index);
  }
}

fn advance_clock() {
  if world.clock.interval_substeps == 0 {
    begin_interval();
  }
  world.clock.time = add_ticks(world.clock.time, frame.ticks);
  world.clock.substeps++;
  world.clock.interval_substeps++;
}

// One substep of the clock and the colliders, shared among `threads`.
fn advance_world(thread: u32, threads: u32) {
  if thread == 0 {
    advance_clock();
  }
  for (var collider = thread; collider < frame.collider_count; collider += threads) {
    advance_collider(collider);
  }
}
