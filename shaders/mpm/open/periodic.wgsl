// Along a periodic axis, the block after the last is the first again. Particles are brought back between the ends before
// each binning, so nothing else in a transfer knows of the seam. `PERIOD` is in cells, and zero along the other axes.
import constants::{BLOCK_SIDE, CELL, DIM, KEY_BITS, MIDDLE_CELL, PERIOD, POSITIONS, RETIRED};
import package::mpm::columns::{particle_position, set_particle_word};
import package::mpm::grid::blocks::{KEY_SHIFTS, pack_key};

const REPEATS = PERIOD > vec3u(0);
// The low end, as a position.
const SEAM = MIDDLE_CELL * CELL + (BLOCK_SIDE - 1) * CELL / 2;

// Wraps the periodic axes of `value` into the range of `length` that starts at `first`.
fn wrap(value: vec3u, first: u32, length: vec3u) -> vec3u {
  let divisor = max(length, vec3u(1));
  let back = divisor - 1 - (first - 1 - value) % divisor;
  return select(value, first + select((value - first) % divisor, back, value < vec3u(first)), REPEATS);
}

fn wrap_position(position: vec3u) -> vec3u {
  return select(wrap(position, SEAM, PERIOD * CELL), position, position.x == RETIRED);
}

// The nodes before the low end stand for those before the high one.
fn wrap_node(node: vec3u) -> vec3u {
  return wrap(node, SEAM / CELL + 1, PERIOD);
}

// For the blocks of a level of the multigrid, too. Its last block may be only part full.
fn wrap_block(block: vec3u, level: u32) -> vec3u {
  let width = BLOCK_SIDE << level;
  return wrap(block, MIDDLE_CELL / width, (PERIOD + width - 1) / width);
}

fn wrap_key(key: u32) -> u32 {
  return pack_key(wrap_block((vec3u(key) >> KEY_SHIFTS) & vec3u((1u << KEY_BITS) - 1), 0));
}

// Brings back a particle that lies past an end of a periodic axis.
fn wrap_particle(row: u32) {
  let before = particle_position(row);
  let after = wrap_position(before);
  for (var axis = 0u; axis < DIM; axis++) {
    if after[axis] != before[axis] {
      set_particle_word(POSITIONS + axis, row, after[axis]);
    }
  }
}
