// Starts a build with an empty table and no counts.
import constants::THREADS;
import package::surface::table::{counters, occupied, table};

@group(0) @binding(20) var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if thread.x == 0 {
    atomicStore(&counters.out_of_reach, 0);
    atomicStore(&counters.table_full, 0);
  }
  // The table is the longer.
  for (var slot = thread.x; slot < arrayLength(&table); slot += groups.x * THREADS) {
    atomicStore(&table[slot], 0);
    occupied[slot] = 0;
    if slot < arrayLength(&counts) {
      counts[slot] = 0;
    }
  }
}
