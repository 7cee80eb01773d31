// Each tile's fixed-point sums of weight × velocity and of weight, corner by corner, and then its metadata.
import constants::TILE_METADATA;
import package::mpm::grid::blocks::TILE_NODES;
import package::mpm::shards::{set_sums, sums_at};

const TILE_STRIDE = TILE_NODES + TILE_METADATA;

// What one unit of the sums is worth as momentum, mass and fill. Then, in one number, the tiles in the group, which share
// them, and their velocity field.
const META_UNITS = TILE_NODES;
// The velocity that the sums are relative to, and the lines that were touched: only where they cross are there sums.
const META_REFERENCE = TILE_NODES + 1;
// The most that a particle added. Even and odd substeps take turns, as tiles read their siblings' last one.
const META_PEAK = TILE_NODES + 2;

fn sum_at(tile: u32, index: u32) -> vec4i {
  return sums_at(tile, TILE_STRIDE, index);
}

fn set_sum(tile: u32, index: u32, sum: vec4i) {
  set_sums(tile, TILE_STRIDE, index, sum);
}

fn metadata_at(tile: u32, which: u32) -> vec4f {
  return bitcast<vec4f>(sum_at(tile, which));
}

fn write_metadata(tile: u32, which: u32, value: vec4f) {
  set_sum(tile, which, bitcast<vec4i>(value));
}
