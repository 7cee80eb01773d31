import package::materials::state::State;
import package::materials::viscous::{viscous_stress, viscous_tension};
import package::math::basics::{diagonal, trace};
import package::math::stretch::shear_rate;

struct Parameters {
  bulk_modulus: f32,
  viscosity: f32,
  bulk_viscosity: f32,
  mixing: f32,
  most_eddy_viscosity: f32,
}

// history.x is the log of the volume ratio.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let divergence = trace(gradient);
  (*state).history.x += dt * divergence;
  let elastic = parameters.bulk_modulus * (*state).history.x;
  let viscosity = parameters.viscosity;
  let rate = shear_rate(gradient);
  // Prandtl's mixing length l gives an eddy viscosity of ρ l² γ̇.
  let total = viscosity + min(parameters.mixing * rate, parameters.most_eddy_viscosity);
  let shear = viscous_stress(total, gradient);
  let tension = viscous_tension(viscosity, rate, divergence);
  return shear + diagonal(min(tension, elastic + parameters.bulk_viscosity * divergence));
}
