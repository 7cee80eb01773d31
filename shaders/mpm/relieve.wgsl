// Leaves a share of each elastic strain, so that the stress stays as it was when default moduli rise by a level.
// A share of none means that the explicit solver takes over, with the liquid unstressed and in no contact.
import constants::{FRICTION_SPRINGS, HISTORY, MATERIALS, THREADS};
import package::math::basics::IDENTITY;
import package::mpm::bindings::{grid_counters, materials};
import package::mpm::columns::particle_word;
import package::mpm::particles::{load_state, store_state, store_vector, store_word};
import package::mpm::volume::elastic_log_volume;

fn relieve(row: u32, share: f32) {
  let material = materials[particle_word(MATERIALS, row)];
  if material.adapts == 0 {
    return;
  }
  let deforms = material.deforms != 0;
  var state = load_state(row, deforms);
  // The gaps in material that has expanded are no strain.
  if state.history.x + select(0, elastic_log_volume(state), deforms) < 0 {
    state.history.x *= share;
  }
  if deforms {
    // Sand is isotropic, so the rotation in F can go.
    state.deformation = IDENTITY + (share / 2) * (state.deformation * transpose(state.deformation) - IDENTITY);
  }
  store_state(row, state, deforms);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let share = grid_counters.relief;
  for (var row = thread.x; row < grid_counters.rows && share < 1; row += groups.x * THREADS) {
    if share == 0 {
      store_vector(FRICTION_SPRINGS, row, vec3f(0));
      store_word(HISTORY, row, 0);
    }
    relieve(row, share);
  }
}
