// The simulation's particles, in voxels from its origin.
import constants::{AFFINE, CELL, DIM, MATERIALS, MIDDLE_CELL, POSITIONS, REACH, RETIRED, SIDE, VELOCITIES};
import package::math::lanes::with_lane_4f;
import package::mpm::shards::particles_at;
import package::surface::blocks::{SIDE_BITS, mesher};
import package::surface::simulation::grid_counters;
import package::surface::table::find_block;

struct Home {
  block: u32,
  // From the block's first node.
  local: vec3f,
}

fn row_count() -> u32 {
  return grid_counters.rows;
}

fn is_chosen(row: u32) -> bool {
  let material = particles_at(MATERIALS, mesher.rows, row);
  let chosen = ((mesher.material_bits[material / 32] >> (material % 32)) & 1) != 0;
  return chosen && particles_at(POSITIONS, mesher.rows, row) != RETIRED;
}

// Its material's place among the chosen ones.
fn channel_at(row: u32) -> u32 {
  let material = particles_at(MATERIALS, mesher.rows, row);
  let before = countOneBits(mesher.material_bits[material / 32] & ((1u << (material % 32)) - 1));
  return before + material / 32 * countOneBits(mesher.material_bits.x);
}

fn position_at(row: u32) -> vec3f {
  var steps = vec3i(0);
  for (var axis = 0u; axis < DIM; axis++) {
    steps += select(vec3i(0), vec3(bitcast<i32>(particles_at(POSITIONS + axis, mesher.rows, row) - MIDDLE_CELL * CELL)), vec3(0, 1, 2) == vec3(axis));
  }
  return vec3f(steps) * (mesher.voxels_per_cell / f32(CELL));
}

fn in_reach(position: vec3f) -> bool {
  return all(abs(position) < vec3f(REACH));
}

fn float_at(column: u32, row: u32) -> f32 {
  return bitcast<f32>(particles_at(column, mesher.rows, row));
}

// One component of the velocity: its gradient in m/s for each voxel, and itself.
fn motion_at(row: u32, axis: u32) -> vec4f {
  var motion = vec4f(0, 0, 0, float_at(VELOCITIES + axis, row));
  for (var along = 0u; along < DIM; along++) {
    motion = with_lane_4f(motion, along, mesher.voxel_size * float_at(AFFINE + DIM * along + axis, row));
  }
  return motion;
}

fn block_place(position: vec3f) -> vec3i {
  return vec3i(floor(position)) >> vec3u(SIDE_BITS);
}

fn home_of(position: vec3f) -> Home {
  let place = block_place(position);
  return Home(find_block(place), position - vec3f(place * i32(SIDE)));
}
