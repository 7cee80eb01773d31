// Puts the blocks around each particle into the table.
import constants::THREADS;
import package::surface::blocks::{AXES, mesher};
import package::surface::particles::{block_place, in_reach, is_chosen, position_at, row_count};
import package::surface::table::{counters, insert};

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < row_count(); row += groups.x * THREADS) {
    if !is_chosen(row) {
      continue;
    }
    let position = position_at(row);
    if !in_reach(position) {
      atomicAdd(&counters.out_of_reach, 1);
      continue;
    }
    let low = block_place(position - mesher.halo) * AXES;
    let high = block_place(position + mesher.halo) * AXES;
    for (var z = low.z; z <= high.z; z++) {
      for (var y = low.y; y <= high.y; y++) {
        for (var x = low.x; x <= high.x; x++) {
          insert(vec3i(x, y, z));
        }
      }
    }
  }
}
