import constants::{MATERIALS, ORDER};
import package::grid::allocate::allocate_corner;
import package::grid::blocks::CORNERS;
import package::grid::columns::{capacity, set_sorted_word, sorted_word};
import package::grid::table::{BUCKET, NONE, RANK, THREADS, census, counts, offsets};

// Gives out tiles, and lists the particles' rows in block order. Neither needs the other, so they share a dispatch.
// It also clears the counts for the next binning.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = thread.x; index < capacity.table * CORNERS; index += groups.x * THREADS) {
    allocate_corner(index / CORNERS, index % CORNERS);
  }
  for (var bucket = thread.x; bucket < capacity.table * MATERIALS; bucket += groups.x * THREADS) {
    counts[bucket] = 0;
  }
  for (var row = thread.x; row < census.rows; row += groups.x * THREADS) {
    let bucket = sorted_word(BUCKET, row);
    if bucket != NONE {
      set_sorted_word(ORDER, offsets[bucket] + sorted_word(RANK, row), row);
    }
  }
}
