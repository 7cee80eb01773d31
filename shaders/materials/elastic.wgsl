import package::materials::state::{State, deform};
import package::math::svd::{from_principal, svd};

struct Parameters {
  mu: f32,
  lambda: f32,
}

// Fixed corotated (Stomakhin et al. 2012).
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let f = deform((*state).deformation, gradient, dt);
  (*state).deformation = f;
  let parts = svd(f);
  let volume = determinant(f);
  let principal = 2 * parameters.mu * (parts.sigma - 1) * parts.sigma + parameters.lambda * (volume - 1) * volume;
  return from_principal(parts.u, principal);
}
