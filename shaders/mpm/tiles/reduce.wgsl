// Adds up the tiles' fixed-point sums into each node's mass and momentum.
import constants::{BLOCK_NODES, BLOCK_SIDE, FIELDS};
import package::mpm::bindings::blocks;
import package::mpm::grid::blocks::{CORNERS, corner_offset, is_crossed, node_in_block};
import package::mpm::tiles::sums::{META_REFERENCE, META_UNITS, metadata_at, sum_at};

const READS_AT_ONCE = 4u;

struct NodeSums {
  momentum: vec3f,
  mass: f32,
  fill: f32,
}

alias FieldSums = array<NodeSums, FIELDS>;

struct Metadata {
  units: vec3f,
  tiles_and_field: u32,
  reference: vec3f,
  lines: u32,
}

// The tiles that cover a block at one of their corners, with their metadata if there is just one.
struct Cover {
  metadata: Metadata,
  first: u32,
  end: u32,
}

var<workgroup> covers: array<Cover, CORNERS>;
// A bit for each corner that has several tiles.
var<workgroup> crowded_corners: atomic<u32>;

fn metadata_of(tile: u32) -> Metadata {
  let reference = sum_at(tile, META_REFERENCE);
  let units = metadata_at(tile, META_UNITS);
  return Metadata(units.xyz, u32(units.w), bitcast<vec3f>(reference.xyz), bitcast<u32>(reference.w));
}

fn is_touched(lines: u32, corner: u32, node: u32) -> bool {
  return is_crossed(lines, corner_offset(corner) * BLOCK_SIDE + node_in_block(node));
}

// Reads a few tiles at a time, with no branch, so that they wait for memory together.
fn group_sum(first: u32, count: u32, corner: u32, node: u32) -> vec4i {
  var sum = vec4i(0);
  for (var done = 0u; done < count; done += READS_AT_ONCE) {
    for (var next = 0u; next < READS_AT_ONCE; next++) {
      let tile = first + min(done + next, count - 1);
      let counts = (done + next < count) & is_touched(metadata_of(tile).lines, corner, node);
      sum += i32(counts) * sum_at(tile, corner * BLOCK_NODES + node);
    }
  }
  return sum;
}

fn add_sum(totals: ptr<function, FieldSums>, metadata: Metadata, sum: vec4i) {
  for (var field = 0u; field < FIELDS; field++) {
    if metadata.tiles_and_field % FIELDS == field {
      (*totals)[field] = with_sum((*totals)[field], metadata, sum);
    }
  }
}

fn with_sum(total: NodeSums, metadata: Metadata, sum: vec4i) -> NodeSums {
  let mass = metadata.units.y * f32(sum.w);
  // Momentum on a node whose weight rounded to nothing would give it any speed at all.
  let momentum = select(0, metadata.units.x, sum.w > 0) * vec3f(sum.xyz) + mass * metadata.reference;
  return NodeSums(total.momentum + momentum, total.mass + mass, total.fill + metadata.units.z * f32(sum.w));
}

// The tiles of a group add up exactly, as integers; groups add up as floats, in a fixed order.
fn add_tiles(node: u32) -> FieldSums {
  // Most corners have one tile. Those are read with no branch, so that all wait for memory together.
  var only: array<vec4i, CORNERS>;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let index = corner * BLOCK_NODES + node;
    let touched = is_touched(covers[corner].metadata.lines, corner, node);
    only[corner] = select(vec4i(0), sum_at(covers[corner].first, select(META_UNITS, index, touched)), touched);
  }
  var total = FieldSums();
  for (var corner = 0u; corner < CORNERS; corner++) {
    add_sum(&total, covers[corner].metadata, only[corner]);
  }
  for (var left = atomicLoad(&crowded_corners); left != 0; left &= left - 1) {
    let corner = firstTrailingBit(left);
    for (var tile = covers[corner].first; tile < covers[corner].end;) {
      let metadata = metadata_of(tile);
      let count = metadata.tiles_and_field / FIELDS;
      add_sum(&total, metadata, group_sum(tile, count, corner, node));
      tile += max(count, 1);
    }
  }
  return total;
}

fn find_cover(block: u32, corner: u32) {
  let first = blocks.items[block].first_tile[corner];
  let count = blocks.items[block].tile_count[corner];
  var metadata: Metadata;
  if count == 1 {
    metadata = metadata_of(first);
  }
  covers[corner] = Cover(metadata, first, first + count);
  if count > 1 {
    atomicOr(&crowded_corners, 1u << corner);
  } else {
    atomicAnd(&crowded_corners, ~(1u << corner));
  }
}
