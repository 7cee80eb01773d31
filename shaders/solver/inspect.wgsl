import constants::MATERIAL;
import package::grid::columns::{capacity, home_word, set_sorted_word};
import package::materials::dispatch::update_material;
import package::math::basics::{diagonal, trace};
import package::solver::bindings::materials;
import package::solver::particle::{load_motion, load_state};

const THREADS = 256u;

// Writes each particle's pressure, volume ratio and von Mises stress to the first columns of `sorted`, which is free
// between frames.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < capacity.particles; row += groups.x * THREADS) {
    let material = materials[home_word(MATERIAL, row)];
    var state = load_state(row, material.deforms != 0);
    let stress = update_material(material, &state, load_motion(row).gradient, 0);
    let volume = select(exp(state.history.x), determinant(state.deformation), material.deforms != 0);
    let mean = trace(stress) / 3;
    let shear = stress - diagonal(mean);
    let von_mises = sqrt(1.5 * (dot(shear[0], shear[0]) + dot(shear[1], shear[1]) + dot(shear[2], shear[2])));
    // Kirchhoff stress over the volume ratio is Cauchy stress.
    let per_volume = 1 / max(abs(volume), 1e-6);
    set_sorted_word(0, row, bitcast<u32>(-mean * per_volume));
    set_sorted_word(1, row, bitcast<u32>(volume));
    set_sorted_word(2, row, bitcast<u32>(von_mises * per_volume));
  }
}
