// Just after a binning, a block's particles reach only the middle of their tile: the core. The sums of one material's
// core are kept where its first tile's sums go, which is free until P2G.
import constants::{BLOCK_SIDE, DIM, TILE_SLACK};
import package::mpm::tiles::sums::{META_UNITS, metadata_at, set_sum, sum_at};

const CORE_SIDE = BLOCK_SIDE + 2;
const CORE_NODES = CORE_SIDE * CORE_SIDE * select(1u, CORE_SIDE, DIM == 3);
// From the tile's first node to the core's.
const CORE_START = vec3u(TILE_SLACK, TILE_SLACK, select(0u, TILE_SLACK, DIM == 3));

// In workgroup memory. Padded so that the cells of a block spread over all 32 banks.
const CORE_STRIDES = select(vec3u(1, 24, 0), vec3u(1, 8, 52), DIM == 3);
const CORE_WORDS = (CORE_SIDE - 1) * (1 + CORE_STRIDES.y + CORE_STRIDES.z) + 1;
// As `LAST_LAYER` is for a whole tile.
const LAST_CORE_LAYER = CORE_WORDS - 3 - 2 * CORE_STRIDES.y;

struct CoreSum {
  // Σ w × a vector, and Σ w × the log volume.
  values: vec4f,
  weight: f32,
}

fn core_node(index: u32) -> vec3u {
  return vec3u(index % CORE_SIDE, index / CORE_SIDE % CORE_SIDE, index / (CORE_SIDE * CORE_SIDE));
}

fn set_core_sum(tile: u32, index: u32, values: vec4i, weight: i32) {
  set_sum(tile, 2 * index, values);
  set_sum(tile, 2 * index + 1, vec4i(weight));
}

// What one unit of the sums is worth: as the vector, the log volume and the weight.
fn core_units(tile: u32) -> vec3f {
  return metadata_at(tile, META_UNITS).xyz;
}

fn core_sum(tile: u32, units: vec3f, node: vec3u) -> CoreSum {
  let index = dot(node, vec3u(1, CORE_SIDE, CORE_SIDE * CORE_SIDE));
  let weight = sum_at(tile, 2 * index + 1).x;
  // A sum on a node whose weight rounded to nothing would give it any value at all.
  return CoreSum(select(vec4f(0), units.xxxy, weight > 0) * vec4f(sum_at(tile, 2 * index)), units.z * f32(weight));
}
