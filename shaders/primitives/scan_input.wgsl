// What every scan kernel reads. A quad is four values, which is one 16-byte load.
import constants::{QUADS, THREADS};
import package::primitives::count::readUniformCount;
import package::primitives::layout::ScanParams;
import package::primitives::workgroup::{Subgroup, scanSubgroups};

const TILE_QUADS = THREADS * QUADS;

@group(0) @binding(0) var<uniform> params: ScanParams;
// Inputs are bound as writable too: WebGPU refuses one buffer in both roles, even for ranges that are apart.
@group(0) @binding(1) var<storage, read_write> input: array<vec4u>;

struct Extent {
  count: u32,
  // The quads that the tiles cover. Up to 63 values may follow them.
  quads: u32,
  lastTile: u32,
}

fn readExtent(thread: u32) -> Extent {
  let count = readUniformCount(params.count, params.countOnGpu, thread);
  let quads = min(count / 4u, params.boundQuads);
  return Extent(count, quads, (max(quads, 1u) - 1u) / TILE_QUADS);
}

fn sumOf(quad: vec4u) -> u32 {
  return quad.x + quad.y + quad.z + quad.w;
}

// A thread's share of a tile.
fn sumQuads(first: u32) -> vec4u {
  var sum = vec4u();
  for (var k = 0u; k < QUADS; k++) { sum += input[first + k * THREADS]; }
  return sum;
}

// For any tile but the last, which may be partial.
fn sumTile(subgroup: Subgroup, tile: u32) -> u32 {
  return scanSubgroups(subgroup, sumOf(sumQuads(tile * TILE_QUADS + subgroup.first + subgroup.lane))).total;
}
