// The coarse lattice that carries velocities and materials from the particles to the vertices. A node's words are its
// weighted velocity, and then the weight of each material.
import constants::{DIM, NONE, SIDE};
import package::surface::blocks::{SIDE_BITS, corner_offset, mesher, neighbour};

// The integers of a full node's weight, and of the greatest speed. A node has room for 64 times a full share at that speed.
const WEIGHT_UNITS = 262144.0;
const SPEED_UNITS = 128.0;

struct Corner {
  // Its first word, or NONE.
  word: u32,
  weight: f32,
  // From the point.
  arm: vec3f,
}

// The coarse nodes of a block, as a power of two.
fn coarse_bits() -> u32 {
  return DIM * (SIDE_BITS - firstTrailingBit(mesher.stride));
}

fn particle_weight() -> f32 {
  return WEIGHT_UNITS * mesher.particle_volume / f32(1u << (DIM * firstTrailingBit(mesher.stride)));
}

fn block_words() -> u32 {
  return mesher.channels << coarse_bits();
}

// One of the coarse nodes around a point that is given from a block's first node.
fn corner_around(block: u32, point: vec3f, corner: u32) -> Corner {
  let shift = firstTrailingBit(mesher.stride);
  let local = ((vec3i(floor(point)) >> vec3u(shift)) + corner_offset(corner)) << vec3u(shift);
  let home = neighbour(block, local >> vec3u(SIDE_BITS));
  let place = dot((vec3u(local) % SIDE) >> vec3u(shift), vec3u(1) << ((SIDE_BITS - shift) * vec3u(0, 1, 2)));
  let arm = vec3f(local) - point;
  let weights = 1 - abs(arm) / f32(mesher.stride);
  let word = ((home << coarse_bits()) + place) * mesher.channels;
  return Corner(select(word, NONE, home == NONE), weights.x * weights.y * weights.z, arm);
}
