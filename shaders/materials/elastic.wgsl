import constants::{CRUSHED, LEAST_VOLUME, LINEAR, NEO_HOOKEAN};
import package::materials::state::{State, deform};
import package::math::basics::{diagonal, trace};
import package::math::stretch::left_stretch;

struct Parameters {
  mu: f32,
  lambda: f32,
  law: f32,
}

fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let mu = parameters.mu;
  let lambda = parameters.lambda;
  var f = deform((*state).deformation, gradient, dt);
  var volume = determinant(f);
  var mean = 0.0;
  if volume < CRUSHED {
    // A product of steps can never pass back through zero, so an inverted particle is taken for its mirror image.
    f[0] *= select(1.0, -1.0, volume < 0);
    volume = abs(volume);
    mean = (lambda + 2 * mu) * log(clamp(volume, LEAST_VOLUME, CRUSHED) / CRUSHED);
  }
  (*state).deformation = f;
  let b = f * transpose(f);
  if parameters.law == NEO_HOOKEAN {
    // Smith et al. 2018, with their change of constants so that small strains follow Hooke's law.
    mean += ((lambda + 5.0 / 6.0 * mu) * (volume - 1) - mu) * volume;
    return (4.0 / 3.0 * mu * (1 - 1 / (trace(b) + 1))) * b + diagonal(mean);
  }
  let stretch = left_stretch(f, b, volume);
  let shear = 2 * mu * (b - stretch);
  if parameters.law == LINEAR {
    // Hooke's law in the frame that turns with the material.
    return shear + lambda * (trace(stretch) - 3) * stretch + diagonal(mean);
  }
  // Fixed corotated (Stomakhin et al. 2012).
  return shear + diagonal(mean + lambda * (volume - 1) * volume);
}
