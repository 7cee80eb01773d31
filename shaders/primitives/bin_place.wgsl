// Lists each point in its cell, in the order in which the threads happened to count them.
import constants::THREADS;
import package::primitives::count::readCount;
import package::primitives::layout::BinParams;
import package::primitives::workgroup::workgroupIndex;

@group(0) @binding(0) var<uniform> params: BinParams;
@group(0) @binding(1) var<storage, read> pointCells: array<u32>;
@group(0) @binding(2) var<storage, read> ranks: array<u32>;
@group(0) @binding(3) var<storage, read_write> offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> indices: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) size: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let point = workgroupIndex(id, size) * THREADS + thread;
  if (point >= readCount(params.count, params.countOnGpu)) { return; }
  indices[offsets[pointCells[point]] + ranks[point]] = point;
}
