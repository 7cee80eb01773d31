// The sum of each tile but the last.
import constants::THREADS;
import package::primitives::scan_input::{params, readExtent, sumTile};
import package::primitives::workgroup::{Thread, numberSubgroup, workgroupIndex};

@if(SUBGROUPS) enable subgroups;

@group(0) @binding(3) var<storage, read_write> tileSums: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) size: vec3u, thread: Thread) {
  let lastTile = readExtent(thread.index).lastTile;
  let index = workgroupIndex(id, size);
  if (index >= lastTile) { return; }
  // Backwards, so that the tiles that the scan starts with are still in the cache.
  let tile = lastTile - 1u - index;
  let sum = sumTile(numberSubgroup(thread), tile);
  if (thread.index == 0u) { tileSums[tile] = sum; }
}
