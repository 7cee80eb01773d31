import package::math::basics::compose;
import package::solver::bindings::{frame, world};

fn add_ticks(a: vec3u, b: vec3u) -> vec3u {
  let low = a.z + b.z;
  let partial = a.y + b.y;
  let middle = partial + u32(low < a.z);
  return vec3u(a.x + b.x + u32(partial < a.y || middle < partial), middle, low);
}

fn move_wall(index: u32) {
  let wall = &world.walls[index];
  let fraction = (*wall).fraction + (frame.dt / frame.cell_size) * (*wall).velocity;
  (*wall).whole += round(fraction);
  (*wall).fraction = fraction - round(fraction);
  // tan(θ/2) by its series: WGSL's own sine is only good to 2^-11, which is more than a substep turns.
  let half_turn = 0.5 * frame.dt * (*wall).spin;
  let turn = vec4f(half_turn * (1 + dot(half_turn, half_turn) / 3), 1);
  (*wall).rotation = normalize(compose(turn, (*wall).rotation));
}

// One substep of the clock and the walls, shared among `threads`.
fn advance_world(thread: u32, threads: u32) {
  if thread == 0 {
    world.clock.time = add_ticks(world.clock.time, frame.ticks);
    world.clock.substeps++;
    world.clock.run_substeps++;
  }
  for (var wall = thread; wall < frame.wall_count; wall += threads) {
    if world.walls[wall].moves != 0 {
      move_wall(wall);
    }
  }
}
