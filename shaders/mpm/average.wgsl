// Once a binning, each material's velocity and volume go to the grid and back with no force. What does not come back is
// too fine for the grid to carry, and three cures follow from it:
//   FLIP (Fei et al. 2021)   the residuals v − v̄ and C − C̄ are given back to fluid and sand in every substep. After the
//                            last, at a time t, exp(−t / T) of them is kept: so the loss follows time, not substeps.
//                            One without the other would not keep angular momentum, and a jet would burst. C's is
//                            kept without its trace, which builds up in a vortex and would brake it.
//   Pressure averaging       a fluid's log J moves toward its average, or it would lock like an elastic solid.
//   F-bar (Zhao et al. 2023) a nearly incompressible solid's F is scaled to the average volume.
// The kernels are in averaging/. They leave their results in `binned`, at each particle's row of `particles`.
import constants::{AVERAGING_PER_STRAIN, DIM, LARGEST_AVERAGED, RESIDUALS, VOLUME_CHANGES};
import package::materials::state::State;
import package::math::small_strain::expm1;
import package::math::stretch::shear_rate;
import package::mpm::bindings::frame;
import package::mpm::columns::{binned_word, set_binned_word};
import package::mpm::layout::Material;
import package::mpm::particles::{load_motion, load_state};
import package::mpm::volume::elastic_log_volume;

// Residuals are kept as half floats, in which the speed bound is this.
const HALF_UNITS = 1024.0;
const LARGEST_HALF = 65504.0;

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

// The residuals' columns are Δx C and then v. Each is a particle's own, less its average.
fn store_cures(material: Material, row: u32, residuals: mat4x3f, log_volume: f32) {
  var share = material.pressure_share;
  @if(VISCOPLASTIC)
  if material.yield_stress > 0 {
    share = min(share, AVERAGING_PER_STRAIN * shear_rate(load_motion(row).affine) * frame.interval_time);
  }
  set_binned_word(VOLUME_CHANGES, row, bitcast<u32>(-share * log_volume));
  @if(FLIP)
  if material.flip_share > 0 {
    let rows = transpose(residuals) * (HALF_UNITS / frame.speed_limit);
    let divergence = rows[0].x + rows[1].y + select(0, rows[2].z, DIM == 3);
    for (var axis = 0u; axis < DIM; axis++) {
      let traceless = rows[axis] - select(vec4f(0), vec4f(divergence / DIM), vec4u(0, 1, 2, 3) == vec4u(axis));
      let halves = clamp(traceless, vec4f(-LARGEST_HALF), vec4f(LARGEST_HALF));
      set_binned_word(RESIDUALS + 2 * axis, row, pack2x16float(halves.xy));
      set_binned_word(RESIDUALS + 2 * axis + 1, row, pack2x16float(halves.zw));
    }
  }
}

fn change_volume(material: Material, row: u32, state: ptr<function, State>) {
  let change = bitcast<f32>(binned_word(VOLUME_CHANGES, row));
  if material.deforms == 0 {
    (*state).history.x += change;
  } else {
    (*state).deformation *= 1 + expm1((change + (*state).history.x) / 3);
    (*state).history.x = -change;
  }
}

fn residual_row(axis: u32, row: u32) -> vec4f {
  let words = vec2u(binned_word(RESIDUALS + 2 * axis, row), binned_word(RESIDUALS + 2 * axis + 1, row));
  return vec4f(unpack2x16float(words.x), unpack2x16float(words.y)) * (frame.speed_limit / HALF_UNITS);
}

fn flip_residuals(material: Material, row: u32) -> mat4x3f {
  var rows = mat3x4f();
  @if(FLIP)
  if material.flip_share > 0 {
    rows[0] = residual_row(0, row);
    rows[1] = residual_row(1, row);
    if DIM == 3 {
      rows[2] = residual_row(2, row);
    }
  }
  return transpose(rows);
}
