import constants::ORDER;
import package::grid::columns::{set_sorted_word, sorted_word};
import package::grid::table::{BUCKET, NONE, RANK, THREADS, buckets, census};

// Lists the particles' rows in block order.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < census.rows; row += groups.x * THREADS) {
    let bucket = sorted_word(BUCKET, row);
    if bucket != NONE {
      set_sorted_word(ORDER, atomicLoad(&buckets[bucket]) + sorted_word(RANK, row), row);
    }
  }
}
