import constants::{STRESSES, THREADS};
import package::mpm::columns::{capacity, set_binned_word};
import package::mpm::stress::stress_at;

// Writes each particle's Cauchy stress to the first columns of `binned`: xx, yy, zz, xy, yz and xz.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < capacity.particles; row += groups.x * THREADS) {
    let stress = stress_at(row).stress;
    for (var axis = 0u; axis < 3; axis++) {
      set_binned_word(STRESSES + axis, row, bitcast<u32>(stress[axis][axis]));
      set_binned_word(STRESSES + 3 + axis, row, bitcast<u32>(stress[axis][(axis + 1) % 3]));
    }
  }
}
