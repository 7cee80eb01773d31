// Follows a move of the origin: every position on the grid moves the other way, by whole cells. Each frame says which origin it
// was recorded for, so frames that waited for a submit while the origin moved are right too.
import constants::{CELL, DIM, POSITIONS, REACH, RETIRED};
import package::math::basics::largest;
import package::mpm::bindings::{grid_counters, totals, world};
import package::mpm::columns::{particle_position, set_particle_word};
import package::mpm::grid::blocks::from_middle;

fn follow_origin(origin_shift: vec3f, colliders: u32, thread: u32, threads: u32) {
  for (var index = thread; index < colliders; index += threads) {
    if any(world.colliders[index].origin_shift != origin_shift) {
      world.colliders[index].whole += world.colliders[index].origin_shift - origin_shift;
      world.colliders[index].origin_shift = origin_shift;
    }
  }
  let shift = grid_counters.origin_shift - origin_shift;
  for (var row = thread; row < grid_counters.rows && any(shift != vec3f(0)); row += threads) {
    let before = particle_position(row);
    if before.x == RETIRED {
      continue;
    }
    var position = before + bitcast<vec3u>(vec3i(shift)) * CELL;
    if largest(abs(from_middle(before) + shift)) > REACH {
      atomicAdd(&totals.counters.escaped, 1);
      position.x = RETIRED;
    }
    for (var axis = 0u; axis < DIM; axis++) {
      set_particle_word(POSITIONS + axis, row, position[axis]);
    }
  }
}
