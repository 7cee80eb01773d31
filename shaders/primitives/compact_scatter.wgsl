// Lists a tile's flagged items in order, and then copies them together, so that the writes are side by side.
import constants::{ITEMS, THREADS};
import package::primitives::layout::CompactParams;
import package::primitives::workgroup::{Thread, numberSubgroup, scanInSubgroup, scanSubgroups, workgroupIndex};

@if(SUBGROUPS) enable subgroups;

@group(0) @binding(0) var<uniform> params: CompactParams;
@group(0) @binding(1) var<storage, read_write> flags: array<u32>;
// Scanned by now.
@group(0) @binding(2) var<storage, read> tileCounts: array<u32>;
@group(0) @binding(3) var<storage, read> keptCount: u32;
@group(0) @binding(4) var<storage, read_write> output: array<u32>;
@if(VALUES) @group(0) @binding(5) var<storage, read_write> values: array<u32>;

var<workgroup> listed: array<u32, THREADS * ITEMS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) size: vec3u, thread: Thread) {
  let count = keptCount;
  let tile = workgroupIndex(id, size);
  if (tile * THREADS * ITEMS >= count) { return; }

  // A subgroup takes a contiguous piece of the tile, an item to each lane at a time, so that its loads coalesce.
  let subgroup = numberSubgroup(thread);
  let first = (tile * THREADS + subgroup.first) * ITEMS + subgroup.lane;
  var bits = 0u;
  for (var k = 0u; k < ITEMS; k++) {
    let index = first + k * subgroup.size;
    bits |= u32((flags[min(index, count - 1u)] != 0u) & (index < count)) << k;
  }
  let inTile = scanSubgroups(subgroup, countOneBits(bits));
  var before = inTile.before;
  for (var k = 0u; k < ITEMS; k++) {
    let bit = (bits >> k) & 1u;
    let row = scanInSubgroup(subgroup, bit);
    if (bit != 0u) { listed[before + row.before] = first + k * subgroup.size; }
    before += row.total;
  }
  workgroupBarrier();

  let width = params.strideWords;
  let start = tileCounts[tile] * width;
  for (var word = thread.index; word < inTile.total * width; word += THREADS) {
    @if(VALUES) { output[start + word] = values[listed[word / width] * width + word % width]; }
    @else { output[start + word] = listed[word]; }
  }
}
