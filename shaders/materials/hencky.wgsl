import constants::LEAST_STRETCH;
import package::materials::state::add_plastic_strain;
import package::math::svd::{from_principal, svd};

// The logarithmic strain along its principal axes, in which a plastic return is a straight line.
struct HenckyStrain {
  axes: mat3x3f,
  shear: vec3f,
  // The log of the volume ratio.
  volume: f32,
}

// Near 1, WGSL's log may be off by 2⁻²¹ and its exp by 3 ulps. A bias of that size in every substep would add up to
// a change of volume, so small strains take the series.
fn log_near_one(x: vec3f) -> vec3f {
  let t = (x - 1) / (x + 1);
  return select(log(x), t * (2 + t * t * (2.0 / 3.0 + t * t * 0.4)), abs(t) < vec3f(0.05));
}

fn exp_near_zero(x: vec3f) -> vec3f {
  return select(exp(x), 1 + x * (1 + x * (0.5 + x * (1.0 / 6.0 + x / 24))), abs(x) < vec3f(0.05));
}

// U Σ. An isotropic material cannot tell it from U Σ Vᵀ.
fn with_stretches(u: mat3x3f, sigma: vec3f) -> mat3x3f {
  return mat3x3f(sigma.x * u[0], sigma.y * u[1], sigma.z * u[2]);
}

fn measure_strain(deformation: mat3x3f) -> HenckyStrain {
  let parts = svd(deformation);
  let strain = log_near_one(max(parts.sigma, vec3f(LEAST_STRETCH)));
  let volume = strain.x + strain.y + strain.z;
  return HenckyStrain(parts.u, strain - volume / 3, volume);
}

// Lets it slip until √J₂ of the stress is at most `strength`. True if it slipped.
fn limit_shear(strain: ptr<function, HenckyStrain>, shear_modulus: f32, strength: f32) -> bool {
  let load = shear_modulus * sqrt(2 * dot((*strain).shear, (*strain).shear));
  if load <= strength {
    return false;
  }
  add_plastic_strain((load - strength) / (sqrt(2.0) * shear_modulus));
  (*strain).shear *= strength / load;
  return true;
}

fn to_deformation(strain: HenckyStrain) -> mat3x3f {
  return with_stretches(strain.axes, exp_near_zero(strain.shear + strain.volume / 3));
}

fn to_stress(strain: HenckyStrain, shear_modulus: f32, bulk_modulus: f32) -> mat3x3f {
  return from_principal(strain.axes, 2 * shear_modulus * strain.shear + bulk_modulus * strain.volume);
}
