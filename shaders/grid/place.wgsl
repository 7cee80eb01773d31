import constants::ORDER;
import package::grid::allocate::allocate_corner;
import package::grid::blocks::CORNERS;
import package::grid::columns::{capacity, set_sorted_word, sorted_word};
import package::grid::table::{BUCKET, NONE, RANK, THREADS, buckets, census};

// Gives out tiles, and lists the particles' rows in block order. Neither needs the other, so they share a dispatch.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = thread.x; index < capacity.table * CORNERS; index += groups.x * THREADS) {
    allocate_corner(index / CORNERS, index % CORNERS);
  }
  for (var row = thread.x; row < census.rows; row += groups.x * THREADS) {
    let bucket = sorted_word(BUCKET, row);
    if bucket != NONE {
      set_sorted_word(ORDER, buckets[bucket] + sorted_word(RANK, row), row);
    }
  }
}
