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
  // Never above zero: a fluid under tension would clump.
  let squeeze = min(0, elastic + parameters.bulk_viscosity * divergence);
  let viscosity = parameters.viscosity;
  return diagonal(squeeze - 2.0 / 3.0 * viscosity * divergence) + viscosity * (gradient + transpose(gradient));
}
