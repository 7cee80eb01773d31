// The simulation's particles, in voxels from its origin.
import constants::{AFFINE, CELL, DIM, MATERIALS, MIDDLE_CELL, POSITIONS, REACH, RETIRED, SIDE, VELOCITIES};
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

fn words_at(column: u32, row: u32, z: u32) -> vec3u {
  var words = vec3u(particles_at(column, mesher.rows, row), particles_at(column + 1, mesher.rows, row), z);
  if DIM == 3 {
    words.z = particles_at(column + 2, mesher.rows, row);
  }
  return words;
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
  let steps = bitcast<vec3i>(words_at(POSITIONS, row, MIDDLE_CELL * CELL) - MIDDLE_CELL * CELL);
  return vec3f(steps) * (mesher.voxels_per_cell / f32(CELL));
}

fn in_reach(position: vec3f) -> bool {
  return all(abs(position) < vec3f(REACH));
}

fn velocity_at(row: u32) -> vec3f {
  return bitcast<vec3f>(words_at(VELOCITIES, row, 0));
}

// In m/s for each voxel.
fn gradient_at(row: u32) -> mat3x3f {
  var gradient = mat3x3f();
  for (var axis = 0u; axis < DIM; axis++) {
    gradient[axis] = mesher.voxel_size * bitcast<vec3f>(words_at(AFFINE + DIM * axis, row, 0));
  }
  return gradient;
}

fn block_place(position: vec3f) -> vec3i {
  return vec3i(floor(position)) >> vec3u(SIDE_BITS);
}

fn home_of(position: vec3f) -> Home {
  let place = block_place(position);
  return Home(find_block(place), position - vec3f(place * i32(SIDE)));
}
