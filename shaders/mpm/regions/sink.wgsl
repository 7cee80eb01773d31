import constants::{POSITIONS, RETIRED, THREADS};
import package::mpm::bindings::{grid_counters, totals};
import package::mpm::columns::set_particle_word;
import package::mpm::regions::region::{in_regions, region_pieces};

// Retires the particles in sinks. The next binning frees their rows.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = arrayLength(&region_pieces);
  for (var row = thread.x; row < grid_counters.rows && grid_counters.halted == 0; row += groups.x * THREADS) {
    if in_regions(0, count, row) {
      set_particle_word(POSITIONS, row, RETIRED);
      atomicAdd(&totals.counters.removed, 1);
    }
  }
}
