import constants::{DIM, POSITION};
import package::grid::blocks::{CELL, MIDDLE_CELL};
import package::grid::layout::Capacity;

// In the first word of a position.
const RETIRED = 0xffffffffu;

@group(0) @binding(0) var<uniform> capacity: Capacity;

// The particles between runs of substeps, one column for each word.
@if(WRITES_HOME) @group(0) @binding(1) var<storage, read_write> home: array<u32>;
@else @group(0) @binding(1) var<storage, read> home: array<u32>;

// What changes during a run, in block order.
@group(0) @binding(2) var<storage, read_write> sorted: array<u32>;

fn home_word(column: u32, row: u32) -> u32 {
  return home[column * capacity.particles + row];
}

@if(WRITES_HOME)
fn set_home_word(column: u32, row: u32, word: u32) {
  home[column * capacity.particles + row] = word;
}

fn sorted_word(column: u32, row: u32) -> u32 {
  return sorted[column * capacity.particles + row];
}

fn set_sorted_word(column: u32, row: u32, word: u32) {
  sorted[column * capacity.particles + row] = word;
}

fn home_position(row: u32) -> vec3u {
  var position = vec3u(MIDDLE_CELL * CELL);
  for (var axis = 0u; axis < DIM; axis++) {
    position[axis] = home_word(POSITION + axis, row);
  }
  return position;
}
