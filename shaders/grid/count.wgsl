import constants::{MATERIAL, MATERIALS};
import package::grid::blocks::key_of;
import package::grid::columns::{RETIRED, home_position, home_word, set_sorted_word};
import package::grid::table::{BUCKET, NONE, RANK, THREADS, buckets, census, touch};

// Touches each particle's block, and counts the particle there.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < census.rows; row += groups.x * THREADS) {
    let position = home_position(row);
    var bucket = NONE;
    if position.x != RETIRED {
      let slot = touch(key_of(position));
      if slot != NONE {
        bucket = slot * MATERIALS + home_word(MATERIAL, row);
        set_sorted_word(RANK, row, atomicAdd(&buckets[bucket], 1));
      }
    }
    set_sorted_word(BUCKET, row, bucket);
  }
}
