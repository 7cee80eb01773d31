// Counts the flags that are set in each tile.
import constants::{ITEMS, THREADS};
import package::primitives::count::readUniformCount;
import package::primitives::layout::CompactParams;
import package::primitives::workgroup::{Thread, numberSubgroup, scanSubgroups, workgroupIndex};

@if(SUBGROUPS) enable subgroups;

@group(0) @binding(0) var<uniform> params: CompactParams;
@group(0) @binding(1) var<storage, read_write> flags: array<u32>;
@group(0) @binding(2) var<storage, read_write> tileCounts: array<u32>;
// A copy of the length for the scatter, since the total may take the place of the caller's.
@group(0) @binding(3) var<storage, read_write> keptCount: u32;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) size: vec3u, thread: Thread) {
  let count = readUniformCount(params.count, params.countOnGpu, thread.index);
  let tile = workgroupIndex(id, size);
  if (tile >= params.tiles) { return; }
  let start = tile * THREADS * ITEMS;
  var total = 0u;
  if (start < count) {
    var own = 0u;
    for (var k = 0u; k < ITEMS; k++) {
      let index = start + k * THREADS + thread.index;
      own += u32((flags[min(index, count - 1u)] != 0u) & (index < count));
    }
    total = scanSubgroups(numberSubgroup(thread), own).total;
  }
  if (thread.index == 0u) {
    tileCounts[tile] = total;
    if (tile == 0u) { keptCount = count; }
  }
}
