// A particle is a row across columns of one word each. `particles` holds it between binning intervals, and `binned`
// holds what changes during one, in block order. The host makes the module `shards`, which declares their buffers.
import constants::{CELL, DIM, MIDDLE_CELL, POSITIONS};
import package::math::lanes::with_lane_3u;
import package::mpm::grid::layout::Capacity;
import package::mpm::shards::{binned_at, particles_at, set_binned, set_particles};

@group(0) @binding(0) var<uniform> capacity: Capacity;

fn particle_word(column: u32, row: u32) -> u32 {
  return particles_at(column, capacity.particles, row);
}

fn set_particle_word(column: u32, row: u32, word: u32) {
  set_particles(column, capacity.particles, row, word);
}

fn binned_word(column: u32, row: u32) -> u32 {
  return binned_at(column, capacity.particles, row);
}

fn set_binned_word(column: u32, row: u32, word: u32) {
  set_binned(column, capacity.particles, row, word);
}

// Four rows at once, so that they wait for memory together.
fn particle_words(column: u32, rows: vec4u) -> vec4u {
  return vec4u(particle_word(column, rows.x), particle_word(column, rows.y), particle_word(column, rows.z), particle_word(column, rows.w));
}

fn binned_words(column: u32, rows: vec4u) -> vec4u {
  return vec4u(binned_word(column, rows.x), binned_word(column, rows.y), binned_word(column, rows.z), binned_word(column, rows.w));
}

fn particle_position(row: u32) -> vec3u {
  var position = vec3u(MIDDLE_CELL * CELL);
  for (var axis = 0u; axis < DIM; axis++) {
    position = with_lane_3u(position, axis, particle_word(POSITIONS + axis, row));
  }
  return position;
}
