import package::materials::hencky::{limit_shear, measure_strain, to_deformation, to_stress};
import package::materials::state::{State, deform};

struct Parameters {
  shear_modulus: f32,
  bulk_modulus: f32,
  shear_strength: f32,
}

// Von Mises, with no hardening.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  (*state).deformation = deform((*state).deformation, gradient, dt);
  var strain = measure_strain((*state).deformation);
  if limit_shear(&strain, parameters.shear_modulus, parameters.shear_strength) {
    (*state).deformation = to_deformation(strain);
  }
  return to_stress(strain, parameters.shear_modulus, parameters.bulk_modulus);
}
