import constants::{NUMBERS, THREADS};
import package::surface::attributes::carried;
import package::surface::blocks::blocks;
import package::surface::motion::coarse_bits;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if thread.x < 2 * NUMBERS {
    atomicStore(&carried.extremes[thread.x], 0);
  }
  for (var word = thread.x; word < (blocks.head.blocks * NUMBERS) << coarse_bits(); word += groups.x * THREADS) {
    atomicStore(&carried.sums[word], 0);
  }
}
