import constants::{BANK_COLUMNS, DIM, POSITION};
import package::grid::blocks::{CELL, MIDDLE_CELL};
import package::grid::layout::Capacity;

// In the first word of a position.
const RETIRED = 0xffffffffu;

@group(0) @binding(0) var<uniform> capacity: Capacity;

// The particles between runs of substeps, one column for each word. Columns that one binding cannot hold go on in more.
@group(0) @binding(1) var<storage, read_write> home: array<u32>;
@if(HOME_1) @group(0) @binding(15) var<storage, read_write> home_1: array<u32>;
@if(HOME_2) @group(0) @binding(16) var<storage, read_write> home_2: array<u32>;
@if(HOME_3) @group(0) @binding(17) var<storage, read_write> home_3: array<u32>;

// What changes during a run, in block order.
@group(0) @binding(2) var<storage, read_write> sorted: array<u32>;
@if(SORTED_1) @group(0) @binding(18) var<storage, read_write> sorted_1: array<u32>;
@if(SORTED_2) @group(0) @binding(19) var<storage, read_write> sorted_2: array<u32>;

fn place_of(column: u32, row: u32) -> u32 {
  return column % BANK_COLUMNS * capacity.particles + row;
}

fn home_word(column: u32, row: u32) -> u32 {
  let at = place_of(column, row);
  @if(HOME_3)
  if column / BANK_COLUMNS == 3 {
    return home_3[at];
  }
  @if(HOME_2)
  if column / BANK_COLUMNS == 2 {
    return home_2[at];
  }
  @if(HOME_1)
  if column / BANK_COLUMNS == 1 {
    return home_1[at];
  }
  return home[at];
}

fn set_home_word(column: u32, row: u32, word: u32) {
  let at = place_of(column, row);
  @if(HOME_3)
  if column / BANK_COLUMNS == 3 {
    home_3[at] = word;
    return;
  }
  @if(HOME_2)
  if column / BANK_COLUMNS == 2 {
    home_2[at] = word;
    return;
  }
  @if(HOME_1)
  if column / BANK_COLUMNS == 1 {
    home_1[at] = word;
    return;
  }
  home[at] = word;
}

fn sorted_word(column: u32, row: u32) -> u32 {
  let at = place_of(column, row);
  @if(SORTED_2)
  if column / BANK_COLUMNS == 2 {
    return sorted_2[at];
  }
  @if(SORTED_1)
  if column / BANK_COLUMNS == 1 {
    return sorted_1[at];
  }
  return sorted[at];
}

fn set_sorted_word(column: u32, row: u32, word: u32) {
  let at = place_of(column, row);
  @if(SORTED_2)
  if column / BANK_COLUMNS == 2 {
    sorted_2[at] = word;
    return;
  }
  @if(SORTED_1)
  if column / BANK_COLUMNS == 1 {
    sorted_1[at] = word;
    return;
  }
  sorted[at] = word;
}

fn home_position(row: u32) -> vec3u {
  var position = vec3u(MIDDLE_CELL * CELL);
  for (var axis = 0u; axis < DIM; axis++) {
    position[axis] = home_word(POSITION + axis, row);
  }
  return position;
}
