import constants::{MATERIAL_COUNT, NONE, ORDER, THREADS};
import package::mpm::bindings::{frame, totals};
import package::mpm::columns::{binned_word, capacity, set_binned_word};
import package::mpm::grid::allocate::allocate_corner;
import package::mpm::grid::blocks::CORNERS;
import package::mpm::grid::table::{BUCKET, RANK, counts, grid_counters, offsets, rows_to_bin};

// Gives out tiles, and lists the particles' rows in block order. Neither needs the other, so they share a dispatch.
// It also clears the counts for the next binning.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  // `list` acts on it, but has no binding to spare.
  if thread.x == 0 {
    grid_counters.warned = frame.raises & atomicLoad(&totals.counters.speed_warning);
  }
  for (var index = thread.x; index < capacity.table * CORNERS; index += groups.x * THREADS) {
    allocate_corner(index / CORNERS, index % CORNERS);
  }
  for (var bucket = thread.x; bucket < capacity.table * MATERIAL_COUNT; bucket += groups.x * THREADS) {
    counts[bucket] = 0;
  }
  for (var row = thread.x; row < rows_to_bin(); row += groups.x * THREADS) {
    let bucket = binned_word(BUCKET, row);
    if bucket != NONE {
      set_binned_word(ORDER, offsets[bucket] + binned_word(RANK, row), row);
    }
  }
}
