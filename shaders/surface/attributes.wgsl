// The attributes go through the coarse lattice too. Each number is summed as its share of the way from the least that
// any particle has to the greatest, so that integers hold it whatever its size.
import constants::{MAX_ATTRIBUTE_NUMBERS, NUMBERS};
import package::mpm::exchange::channels::range_of;
import package::surface::blocks::mesher;

// The integers of a whole share. A node has room for 128 times its full weight.
const SHARE_UNITS = 128.0;

struct Carried {
  // The greatest of each number and of its negative, in an order that integers keep.
  extremes: array<atomic<u32>, 2 * MAX_ATTRIBUTE_NUMBERS>,
  sums: array<atomic<u32>>,
}

@group(0) @binding(24) var<storage, read_write> carried: Carried;

// The least, and how far the greatest is from that.
fn range_at(number: u32) -> vec2f {
  return range_of(atomicLoad(&carried.extremes[2 * number]), atomicLoad(&carried.extremes[2 * number + 1]));
}

// `word` is the node's first in the lattice of velocities.
fn sum_of(word: u32, number: u32) -> u32 {
  return word / mesher.channels * NUMBERS + number;
}
