import constants::{DAMAGES, HISTORY, MATERIALS, PRESSURES, THREADS, VOLUME_RATIOS, VON_MISES};
import package::materials::dispatch::update_material;
import package::math::basics::{diagonal, trace};
import package::mpm::bindings::materials;
import package::mpm::columns::{capacity, particle_word, set_binned_word};
import package::mpm::multifield::keys::cracks;
import package::mpm::particles::{keeps_deformation, load_motion, load_state};
import package::mpm::volume::volume_ratio;

struct Stressed {
  stress: mat3x3f,
  pressure: f32,
  volume: f32,
}

// The Cauchy stress and the volume ratio of a particle, between frames.
fn stress_at(row: u32) -> Stressed {
  let material = materials[particle_word(MATERIALS, row)];
  var state = load_state(row, keeps_deformation(material));
  let kirchhoff = update_material(material, &state, load_motion(row).affine, 0);
  let volume = volume_ratio(material, state);
  let stress = kirchhoff * (1 / max(abs(volume), 1e-6));
  return Stressed(stress, -trace(stress) / 3, volume);
}

// Writes each particle's pressure, volume ratio, von Mises stress and damage to the first columns of `binned`, which is
// free between frames.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < capacity.particles; row += groups.x * THREADS) {
    let state = stress_at(row);
    let shear = state.stress + diagonal(state.pressure);
    let von_mises = sqrt(1.5 * (dot(shear[0], shear[0]) + dot(shear[1], shear[1]) + dot(shear[2], shear[2])));
    set_binned_word(PRESSURES, row, bitcast<u32>(state.pressure));
    set_binned_word(VOLUME_RATIOS, row, bitcast<u32>(state.volume));
    set_binned_word(VON_MISES, row, bitcast<u32>(von_mises));
    var damage = 0u;
    if cracks(particle_word(MATERIALS, row)) {
      damage = particle_word(HISTORY + 1, row);
    }
    set_binned_word(DAMAGES, row, damage);
  }
}
