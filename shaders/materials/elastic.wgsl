import package::materials::state::{State, deform};
import package::math::basics::{diagonal, trace};
import package::math::stretch::left_stretch;

const LINEAR = 1;
const NEO_HOOKEAN = 2;

struct Parameters {
  mu: f32,
  lambda: f32,
  law: f32,
}

fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let mu = parameters.mu;
  let lambda = parameters.lambda;
  let f = deform((*state).deformation, gradient, dt);
  (*state).deformation = f;
  let b = f * transpose(f);
  let volume = determinant(f);
  if parameters.law == NEO_HOOKEAN {
    // Smith et al. 2018, with their change of constants so that small strains follow Hooke's law.
    let mean = ((lambda + 5.0 / 6.0 * mu) * (volume - 1) - mu) * volume;
    return (4.0 / 3.0 * mu * (1 - 1 / (trace(b) + 1))) * b + diagonal(mean);
  }
  let stretch = left_stretch(f, b, volume);
  let shear = 2 * mu * (b - stretch);
  if parameters.law == LINEAR {
    // Hooke's law in the frame that turns with the material.
    return shear + lambda * (trace(stretch) - 3) * stretch;
  }
  // Fixed corotated (Stomakhin et al. 2012).
  return shear + diagonal(lambda * (volume - 1) * volume);
}
