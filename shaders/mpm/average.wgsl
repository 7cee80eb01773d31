// Once a binning, each material's velocity and volume go to the grid and back with no force. What does not come back is
// too fine for the grid to carry, and three cures follow from it:
//   FLIP (Fei et al. 2021)   e_p = α (v_p − v̄_p) is given back to fluid and sand in every substep. α = exp(−Δt / T),
//                            so what the transfers take depends on time and not on the number of substeps.
//   Pressure averaging       a fluid's log J moves toward its average, or it would lock like an elastic solid.
//   F-bar (Zhao et al. 2023) a nearly incompressible solid's F is scaled to the average volume.
// The kernels are in averaging/. They leave their results in `binned`, at each particle's row of `particles`.
import constants::{DIM, LARGEST_AVERAGED, RESIDUALS, VOLUME_CHANGES};
import package::materials::hencky::exp_near_zero;
import package::materials::state::State;
import package::mpm::columns::{binned_word, set_binned_word};
import package::mpm::layout::Material;
import package::mpm::particles::load_state;
import package::mpm::volume::elastic_log_volume;

fn is_averaged(material: Material) -> bool {
  return material.pressure_share + material.flip_share > 0;
}

// The log volume that is averaged. An expanded fluid has no pressure. A solid's history.x undoes its last scaling.
fn averaged_volume(material: Material, row: u32) -> f32 {
  if material.pressure_share == 0 {
    return 0;
  }
  let state = load_state(row, material.deforms != 0);
  let volume = select(min(state.history.x, 0), elastic_log_volume(state) + state.history.x, material.deforms != 0);
  return clamp(volume, -LARGEST_AVERAGED, LARGEST_AVERAGED);
}

// `lost` is a particle's velocity and log volume, less their averages.
fn store_cures(material: Material, row: u32, lost: vec4f) {
  set_binned_word(VOLUME_CHANGES, row, bitcast<u32>(-material.pressure_share * lost.w));
  @if(FLIP)
  if material.flip_share > 0 {
    for (var axis = 0u; axis < DIM; axis++) {
      set_binned_word(RESIDUALS + axis, row, bitcast<u32>(material.flip_share * lost[axis]));
    }
  }
}

fn change_volume(material: Material, row: u32, state: ptr<function, State>) {
  let change = bitcast<f32>(binned_word(VOLUME_CHANGES, row));
  if material.deforms == 0 {
    (*state).history.x += change;
  } else {
    (*state).deformation *= exp_near_zero(vec3f((change + (*state).history.x) / 3)).x;
    (*state).history.x = -change;
  }
}

fn flip_residual(material: Material, row: u32) -> vec3f {
  var residual = vec3f(0);
  @if(FLIP)
  if material.flip_share > 0 {
    for (var axis = 0u; axis < DIM; axis++) {
      residual[axis] = bitcast<f32>(binned_word(RESIDUALS + axis, row));
    }
  }
  return residual;
}
