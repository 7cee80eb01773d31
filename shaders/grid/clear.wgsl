import constants::MATERIALS;
import package::grid::columns::capacity;
import package::grid::grades::GRADES;
import package::grid::table::{NONE, THREADS, buckets, census, keys};

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = thread.x; index <= capacity.table * MATERIALS; index += groups.x * THREADS) {
    buckets[index] = 0;
    if index < capacity.table {
      atomicStore(&keys[index], NONE);
    }
  }
  if thread.x == 0 {
    atomicStore(&census.blocks, 0);
    for (var grade = 0u; grade < GRADES; grade++) {
      atomicStore(&census.graded[grade], 0);
    }
    atomicStore(&census.full, census.halted);
  }
}
