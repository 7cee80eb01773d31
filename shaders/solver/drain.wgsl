import constants::POSITION;
import package::grid::columns::{RETIRED, set_home_word};
import package::solver::bindings::{books, census};
import package::solver::zones::{holds, zone_parts};

const THREADS = 256u;

// Retires the particles in sinks. The next binning frees their rows.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = arrayLength(&zone_parts);
  for (var row = thread.x; row < census.rows && census.halted == 0; row += groups.x * THREADS) {
    if holds(0, count, row) {
      set_home_word(POSITION, row, RETIRED);
      atomicAdd(&books.tally.removed, 1);
    }
  }
}
