import constants::MATERIAL;
import package::grid::columns::home_word;
import package::materials::dispatch::update_material;
import package::math::basics::trace;
import package::solver::bindings::materials;
import package::solver::particle::{load_motion, load_state};

struct Stressed {
  stress: mat3x3f,
  pressure: f32,
  volume: f32,
}

// The Cauchy stress and the volume ratio of a particle at home.
fn stress_at(row: u32) -> Stressed {
  let material = materials[home_word(MATERIAL, row)];
  var state = load_state(row, material.deforms != 0);
  let kirchhoff = update_material(material, &state, load_motion(row).gradient, 0);
  let volume = select(exp(state.history.x), determinant(state.deformation), material.deforms != 0);
  let stress = kirchhoff * (1 / max(abs(volume), 1e-6));
  return Stressed(stress, -trace(stress) / 3, volume);
}
