import package::grid::blocks::MIDDLE_CELL;
import package::math::basics::{compose, conjugate, rotate};
import package::solver::bindings::{NONE, frame, world};
import package::solver::layout::Order;

const THREADS = 64u;

@group(0) @binding(21) var<storage, read> orders: array<Order>;

// The shortest turn from one rotation to another: its axis times its angle.
fn turn_between(start: vec4f, goal: vec4f) -> vec3f {
  let turn = compose(goal, conjugate(start));
  let sine = length(turn.xyz);
  let half_angle = select(1.0, -1.0, turn.w < 0) * atan2(sine, abs(turn.w));
  return select(vec3f(0), (2 * half_angle / sine) * turn.xyz, sine > 1e-15);
}

fn obey(index: u32, order: Order) {
  let wall = &world.walls[index];
  let obeyed = (*wall).obeyed;
  let jumps = vec2u(order.jump_position_serial, order.jump_rotation_serial) > vec2u(obeyed);
  let sweeps = vec2u(order.position_serial, order.rotation_serial) > vec2u(obeyed);
  if order.velocity_serial > obeyed {
    (*wall).own_velocity = order.velocity;
  }
  if order.spin_serial > obeyed {
    (*wall).own_spin = order.spin;
  }
  if jumps.x {
    (*wall).whole = round(order.jump_position) + f32(MIDDLE_CELL);
    (*wall).fraction = order.jump_position - round(order.jump_position);
  }
  if jumps.y {
    (*wall).rotation = order.jump_rotation;
  }
  (*wall).fresh |= u32(any(jumps));
  (*wall).scripted &= u32(!any(jumps | sweeps));
  (*wall).moves = 1;
  (*wall).push = order.force;
  (*wall).twist = order.torque;
  // A frame of no time leaves the order standing: a jump can be made twice, and a sweep needs time.
  if frame.duration == 0 {
    return;
  }
  (*wall).obeyed = order.serial;
  let steered = f32((*wall).mass == 0);
  let rotation = (*wall).rotation;
  if sweeps.x {
    let swing = rotate(select(rotation, order.rotation, sweeps.y), (*wall).pivot) - rotate(rotation, (*wall).pivot);
    let shift = (order.position - ((*wall).whole - f32(MIDDLE_CELL))) - (*wall).fraction + swing;
    (*wall).drift = (frame.cell_size / frame.duration) * shift - steered * (*wall).own_velocity;
  }
  if sweeps.y {
    (*wall).drift_spin = turn_between(rotation, order.rotation) / frame.duration - steered * (*wall).own_spin;
  }
}

// Starts a frame for each wall: carries out what is new in its order.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let index = thread.x;
  if index >= frame.wall_count {
    return;
  }
  if frame.duration > 0 {
    world.walls[index].force = vec3f(0);
    world.walls[index].torque = vec3f(0);
    world.walls[index].drift = vec3f(0);
    world.walls[index].drift_spin = vec3f(0);
  }
  if frame.first_order != NONE && orders[frame.first_order + index].serial > 0 {
    obey(index, orders[frame.first_order + index]);
  }
}
