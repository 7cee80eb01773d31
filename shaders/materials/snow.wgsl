import constants::{MOST_PACKED, MOST_SPREAD};
import package::materials::state::{State, add_plastic_strain, deform};
import package::math::svd::{from_principal, svd};

struct Parameters {
  mu: f32,
  lambda: f32,
  least_stretch: f32,
  most_stretch: f32,
  hardening: f32,
  most_exponent: f32,
}

// Stomakhin et al. 2013. history.x is the plastic volume ratio less one.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  (*state).deformation = deform((*state).deformation, gradient, dt);
  let parts = svd((*state).deformation);
  // An axis never yields past where its stress is zero. The paper's plain clamp does, and that makes energy.
  let others = parts.sigma.yzx + parts.sigma.zxy - 2;
  let unloaded = 1 - parameters.lambda / (parameters.lambda + 2 * parameters.mu) * others;
  let least = min(vec3f(parameters.least_stretch), unloaded);
  var sigma = clamp(parts.sigma, least, max(vec3f(parameters.most_stretch), unloaded));
  if any(sigma != parts.sigma) {
    let lost = 1 + (parts.sigma - sigma) / sigma;
    add_plastic_strain(length((parts.sigma - sigma) / sigma));
    let plastic = (1 + (*state).history.x) * lost.x * lost.y * lost.z;
    (*state).history.x = clamp(plastic, MOST_PACKED, MOST_SPREAD) - 1;
    if plastic < MOST_PACKED {
      // Fully packed, it takes what is left of the compression elastically.
      sigma *= pow(max(plastic / MOST_PACKED, MOST_PACKED), 1.0 / 3.0);
    }
    // U Σ. An isotropic material cannot tell it from U Σ Vᵀ.
    (*state).deformation = mat3x3f(sigma.x * parts.u[0], sigma.y * parts.u[1], sigma.z * parts.u[2]);
  }
  let stiffening = exp(min(-parameters.hardening * (*state).history.x, parameters.most_exponent));
  let volume = sigma.x * sigma.y * sigma.z;
  let principal = 2 * parameters.mu * (sigma - 1) * sigma + parameters.lambda * (volume - 1) * volume;
  return from_principal(parts.u, stiffening * principal);
}
