import package::grid::columns::{capacity, set_sorted_word};
import package::math::basics::diagonal;
import package::solver::stress::stress_at;

const THREADS = 256u;

// Writes each particle's pressure, volume ratio and von Mises stress to the first columns of `sorted`, which is free
// between frames.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < capacity.particles; row += groups.x * THREADS) {
    let state = stress_at(row);
    let shear = state.stress + diagonal(state.pressure);
    let von_mises = sqrt(1.5 * (dot(shear[0], shear[0]) + dot(shear[1], shear[1]) + dot(shear[2], shear[2])));
    set_sorted_word(0, row, bitcast<u32>(state.pressure));
    set_sorted_word(1, row, bitcast<u32>(state.volume));
    set_sorted_word(2, row, bitcast<u32>(von_mises));
  }
}
