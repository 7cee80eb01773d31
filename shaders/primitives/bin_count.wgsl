// Finds each point's cell, and counts the points of each cell.
import constants::THREADS;
import package::primitives::bin_cell::{siltCellAt, siltCellIndex};
import package::primitives::count::readCount;
import package::primitives::layout::{BinParams, SiltGrid};
import package::primitives::workgroup::workgroupIndex;

@group(0) @binding(0) var<uniform> params: BinParams;
// Not constants, which a compiler might fold in a way that rounds differently from the CPU twin.
@group(0) @binding(1) var<uniform> grid: SiltGrid;
@group(0) @binding(2) var<storage, read_write> positions: array<f32>;
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> pointCells: array<u32>;
@if(STABLE) @group(0) @binding(5) var<storage, read_write> indices: array<u32>;
@if(!STABLE) @group(0) @binding(5) var<storage, read_write> ranks: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) size: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let point = workgroupIndex(id, size) * THREADS + thread;
  if (point >= readCount(params.count, params.countOnGpu)) { return; }
  let word = params.offsetWords + point * params.strideWords;
  var position = vec3f(positions[word], positions[word + 1u], 0.0);
  if (params.dim == 3u) { position.z = positions[word + 2u]; }

  let cell = siltCellIndex(grid, siltCellAt(grid, position));
  pointCells[point] = cell;
  let rank = atomicAdd(&counts[cell], 1u);
  @if(STABLE) { indices[point] = point; }
  @else { ranks[point] = rank; }
}
