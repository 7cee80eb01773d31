// Lists the live rows with their ids, for the sort, and then gathers a column in the sorted order.
import constants::{RETIRED, THREADS};
import package::mpm::grid::layout::GridCounters;

// Where a column lies in `source`, and where its words go in `words`.
struct Column {
  first: u32,
  offset: u32,
  stride: u32,
}

@group(0) @binding(0) var<uniform> column: Column;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;
@group(0) @binding(3) var<storage, read_write> order: array<u32>;
// The live rows, and the others.
@if(LISTS) @group(0) @binding(4) var<storage, read_write> listed: array<atomic<u32>, 2>;
@if(LISTS) @group(0) @binding(5) var<storage, read_write> grid_counters: GridCounters;
// It begins with the first word of each position.
@if(LISTS) @group(0) @binding(6) var<storage, read> particles: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let rows = arrayLength(&order);
  for (var row = thread.x; row < rows; row += groups.x * THREADS) {
    @if(LISTS) {
      // The others go last, where a stable sort leaves them even if a live particle has the highest id there is.
      var slot: u32;
      var key = ~0u;
      if row < grid_counters.rows && particles[row] != RETIRED {
        slot = atomicAdd(&listed[0], 1);
        key = source[column.first + row];
      } else {
        slot = rows - 1 - atomicAdd(&listed[1], 1);
      }
      words[slot] = key;
      order[slot] = row;
    }
    @if(!LISTS) { words[row * column.stride + column.offset] = source[column.first + order[row]]; }
  }
}
