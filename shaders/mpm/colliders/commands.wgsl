// Starts a frame for each collider: applies what is new in its command.
import constants::{COLLIDER_THREADS, MIDDLE_CELL, NONE};
import package::math::basics::{compose, conjugate, rotate};
import package::mpm::bindings::{frame, world};
import package::mpm::colliders::layout::{Command, Playback};

@group(0) @binding(21) var<storage, read> commands: array<Command>;

// The shortest turn from one rotation to another: its axis times its angle.
fn turn_between(start: vec4f, goal: vec4f) -> vec3f {
  let turn = compose(goal, conjugate(start));
  let sine = length(turn.xyz);
  let half_angle = select(1.0, -1.0, turn.w < 0) * atan2(max(sine, 1e-15), max(abs(turn.w), 1e-15));
  return select(vec3f(0), (2 * half_angle / sine) * turn.xyz, sine > 1e-15);
}

fn apply_command(index: u32, command: Command) {
  let collider = &world.colliders[index];
  let last_command = (*collider).last_command;
  let jumps = vec2u(command.jump_position_serial, command.jump_rotation_serial) > vec2u(last_command);
  let sweeps = vec2u(command.position_serial, command.rotation_serial) > vec2u(last_command);
  if command.velocity_serial > last_command {
    (*collider).own_velocity = command.velocity;
  }
  if command.spin_serial > last_command {
    (*collider).own_spin = command.spin;
  }
  if jumps.x {
    (*collider).whole = round(command.jump_position) + f32(MIDDLE_CELL);
    (*collider).fraction = command.jump_position - round(command.jump_position);
  }
  if jumps.y {
    (*collider).rotation = command.jump_rotation;
  }
  (*collider).just_placed |= u32(any(jumps));
  (*collider).prescribed &= u32(!any(jumps | sweeps));
  (*collider).moves = 1;
  (*collider).applied_force = command.force;
  (*collider).applied_torque = command.torque;
  // A frame of no time leaves the command pending: a jump can be made twice, and a sweep needs time.
  if frame.duration == 0 {
    return;
  }
  (*collider).last_command = command.serial;
  if command.guide_serial > last_command {
    (*collider).sweep_velocity = command.slide;
    (*collider).sweep_spin = command.twist;
    (*collider).damping = command.damping;
    (*collider).stops = command.stops;
    (*collider).stop_count = command.stop_count;
  }
  if command.reshape_serial > last_command {
    (*collider).playback = Playback(vec2f(0), vec2f(0), vec2f(1, 0), 1 / frame.duration, 1 / frame.duration);
  }
  let steered = f32((*collider).mass == 0);
  let rotation = (*collider).rotation;
  if sweeps.x {
    let swing = rotate(select(rotation, command.rotation, sweeps.y), (*collider).pivot) - rotate(rotation, (*collider).pivot);
    let shift = (command.position - ((*collider).whole - f32(MIDDLE_CELL))) - (*collider).fraction + swing;
    (*collider).sweep_velocity = (frame.cell_size / frame.duration) * shift - steered * (*collider).own_velocity;
  }
  if sweeps.y {
    (*collider).sweep_spin = turn_between(rotation, command.rotation) / frame.duration - steered * (*collider).own_spin;
  }
}

@compute @workgroup_size(COLLIDER_THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let index = thread.x;
  if index >= frame.collider_count {
    return;
  }
  if frame.duration > 0 {
    world.colliders[index].force = vec3f(0);
    world.colliders[index].torque = vec3f(0);
    world.colliders[index].sweep_velocity = vec3f(0);
    world.colliders[index].sweep_spin = vec3f(0);
    world.colliders[index].stop_count = 0;
    world.colliders[index].damping = 0;
  }
  if frame.first_command != NONE && commands[frame.first_command + index].serial > 0 {
    apply_command(index, commands[frame.first_command + index]);
  }
}
