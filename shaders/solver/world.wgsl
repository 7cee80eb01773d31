import package::math::basics::{compose, conjugate, diagonal, rotate};
import package::math::ticks::{add_ticks, seconds_between};
import package::solver::bindings::{frame, world};
import package::solver::layout::Segment;
import package::solver::ledger::{Load, take_load};

const TURN = 6.283185307179586;
// A free body counts as at least this share of the mass that touches it, which keeps the contact springs stable.
const TOUCHING_SHARE = 0.5;

@group(0) @binding(20) var<storage, read> segments: array<Segment>;

// By its series: WGSL's own sine is only good to 2^-11.
fn sine_of_turns(phase: u32) -> f32 {
  let turns = f32(bitcast<i32>(phase)) * 0x1p-32f;
  let x = TURN * select(turns, sign(turns) / 2 - turns, abs(turns) > 0.25);
  let s = x * x;
  return x * (1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110)))));
}

fn add_motion(index: u32, velocity: vec3f, spin: vec3f, weight: f32) {
  world.walls[index].velocity += weight * velocity;
  world.walls[index].spin += weight * spin;
}

// Adds the mean motion of the keyframes and the oscillation over this substep.
fn follow_script(index: u32) {
  let wall = &world.walls[index];
  let dt = frame.dt;
  for (var done = 0.0; (*wall).segment < (*wall).last_segment; (*wall).segment++) {
    let segment = segments[(*wall).segment];
    let until = clamp(seconds_between(segment.end, (*wall).age) / dt, done, 1);
    add_motion(index, segment.velocity, segment.spin, until - done);
    done = until;
    if done == 1 {
      break;
    }
  }
  let ramp = max((*wall).ramp, 1e-20);
  let ramped = min((seconds_between((*wall).age, vec3u(0)) + dt / 2) / ramp, 1);
  let growth = 6 * ramped * (1 - ramped) / ramp;
  let size = ramped * ramped * (3 - 2 * ramped);
  let advance = u32(round(fract((*wall).frequency * dt) * 0x1p32f));
  let phase = (*wall).phase + advance / 2;
  let rate = growth * sine_of_turns(phase) + size * TURN * (*wall).frequency * sine_of_turns(phase + (1u << 30));
  add_motion(index, (*wall).amplitude, (*wall).angle, rate);
  (*wall).phase += advance;
  (*wall).age = add_ticks((*wall).age, frame.ticks);
}

fn solve(m: mat3x3f, v: vec3f) -> vec3f {
  return v * mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) / determinant(m);
}

// Newton and Euler, for each kilogram of the body.
fn accelerate(index: u32, load: Load) {
  let wall = &world.walls[index];
  let mass = (*wall).mass;
  let rotation = (*wall).rotation;
  let hinge = (*wall).hinge;
  let hinged = any(hinge != vec3f(0));
  let pivot = rotate(rotation, (*wall).pivot);
  let weight = frame.gravity + (*wall).push / mass;
  if !hinged {
    (*wall).own_velocity += frame.dt / max(1, TOUCHING_SHARE * load.mass / mass) * (weight + load.force / mass);
  }
  let loads = load.torque - cross(pivot, load.force) + (*wall).twist / frame.cell_size;
  let torque = (loads / mass + cross(rotate(rotation, (*wall).centroid) - pivot, weight)) / frame.cell_size;
  let spin = rotate(conjugate(rotation), (*wall).own_spin);
  let net = rotate(conjugate(rotation), torque) - cross(spin, (*wall).gyration * spin);
  let extra = max(0, TOUCHING_SHARE * load.inertia / mass - (*wall).least_gyration);
  let change = rotate(rotation, solve((*wall).gyration + diagonal(extra), net));
  (*wall).own_spin += frame.dt * select(change, dot(change, hinge) * hinge, hinged);
}

fn move_wall(index: u32) {
  let wall = &world.walls[index];
  let before = rotate((*wall).rotation, (*wall).pivot);
  // tan(θ/2) by its series.
  let half_turn = 0.5 * frame.dt * (*wall).spin;
  let turn = vec4f(half_turn * (1 + dot(half_turn, half_turn) / 3), 1);
  (*wall).rotation = normalize(compose(turn, (*wall).rotation));
  let after = rotate((*wall).rotation, (*wall).pivot);
  let fraction = (*wall).fraction + ((frame.dt / frame.cell_size) * (*wall).velocity + (before - after));
  (*wall).whole += round(fraction);
  (*wall).fraction = fraction - round(fraction);
  (*wall).velocity -= frame.cell_size * cross((*wall).spin, after);
}

// Takes in what the particles booked, and moves the wall.
fn advance_wall(index: u32) {
  let wall = &world.walls[index];
  let load = take_load(index);
  (*wall).force += (frame.dt / frame.duration) * load.force;
  (*wall).torque += (frame.cell_size * frame.dt / frame.duration) * load.torque;
  (*wall).fresh = 0;
  if frame.settling != 0 {
    (*wall).velocity = vec3f(0);
    (*wall).spin = vec3f(0);
  } else if (*wall).moves != 0 {
    if (*wall).mass > 0 {
      accelerate(index, load);
    }
    (*wall).velocity = (*wall).own_velocity + (*wall).drift;
    (*wall).spin = (*wall).own_spin + (*wall).drift_spin;
    if (*wall).scripted != 0 {
      follow_script(index);
    }
    move_wall(index);
  }
}

// One substep of the clock and the walls, shared among `threads`.
fn advance_world(thread: u32, threads: u32) {
  if thread == 0 {
    world.clock.time = add_ticks(world.clock.time, frame.ticks);
    world.clock.substeps++;
    world.clock.run_substeps++;
  }
  for (var wall = thread; wall < frame.wall_count; wall += threads) {
    advance_wall(wall);
  }
}
