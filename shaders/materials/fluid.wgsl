import package::materials::state::State;
import package::math::basics::{diagonal, trace};

struct Parameters {
  bulk_modulus: f32,
  viscosity: f32,
  bulk_viscosity: f32,
}

// history.x is the log of the volume ratio.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let divergence = trace(gradient);
  (*state).history.x += dt * divergence;
  let elastic = parameters.bulk_modulus * (*state).history.x;
  let viscosity = parameters.viscosity;
  let shear = viscosity * (gradient + transpose(gradient) - diagonal(2.0 / 3.0 * divergence));
  let squares = dot(shear[0], shear[0]) + dot(shear[1], shear[1]) + dot(shear[2], shear[2]);
  // Tension would make it clump, so it bears only as much as its viscous stress, which is what a thread of honey needs
  // to thin as it stretches. Less while it shrinks, so that tension never does more work than viscosity takes.
  let tension = max(sqrt(squares) + 2 * viscosity * min(divergence, 0), 0);
  return shear + diagonal(min(tension, elastic + parameters.bulk_viscosity * divergence));
}
