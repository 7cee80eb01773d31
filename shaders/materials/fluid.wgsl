import package::materials::state::State;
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
  let shear = total * (gradient + transpose(gradient) - diagonal(2.0 / 3.0 * divergence));
  // Tension would make it clump, so it bears only as much as its viscous stress, which is what a thread of honey needs
  // to thin as it stretches. Less while it shrinks, so that tension never does more work than viscosity takes.
  let tension = viscosity * max(sqrt(2.0) * rate + 2 * min(divergence, 0), 0);
  return shear + diagonal(min(tension, elastic + parameters.bulk_viscosity * divergence));
}
