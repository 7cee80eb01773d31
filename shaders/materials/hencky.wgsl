// The logarithmic strain ε = log(F Fᵀ) / 2, in which a plastic return is a straight line. The twin takes it along the principal
// axes. Here only a large shear or a crushed F needs the SVD.
import constants::LEAST_STRETCH;
import package::materials::state::add_plastic_strain;
import package::math::small_strain::{expm1, log1p};
import package::math::svd::svd;
import package::math::symmetric::{
  SERIES_REACH, Symmetric, diagonal_sum, dyad, matrix_expm1, matrix_log1p, plus_identity, second_invariant, to_matrix
};

struct HenckyStrain {
  shear: Symmetric,
  // The log of the volume ratio.
  volume: f32,
}

fn measure_strain(f: mat3x3f) -> HenckyStrain {
  // F Fᵀ = (1 + mean) (I + distortion). The ones are left out of each sum, where they would round a small strain.
  let excess = plus_identity(dyad(f[0]), -1) + dyad(f[1]) + dyad(f[2]);
  let mean = diagonal_sum(excess) / 3;
  let distortion = plus_identity(excess, -mean) * (1 / (1 + mean));
  if second_invariant(distortion) <= SERIES_REACH && determinant(f) > 0.1 {
    let strain = 0.5 * matrix_log1p(distortion);
    return HenckyStrain(plus_identity(strain, -diagonal_sum(strain) / 3), diagonal_sum(strain) + 1.5 * log1p(mean));
  }
  let parts = svd(f);
  let extension = max(parts.sigma, vec3f(LEAST_STRETCH)) - 1;
  let strain = vec3f(log1p(extension.x), log1p(extension.y), log1p(extension.z));
  let volume = strain.x + strain.y + strain.z;
  let shear = strain - volume / 3;
  return HenckyStrain(shear.x * dyad(parts.u[0]) + shear.y * dyad(parts.u[1]) + shear.z * dyad(parts.u[2]), volume);
}

// Lets it slip until √J₂ of the stress is at most `strength`. True if it slipped.
fn limit_shear(strain: ptr<function, HenckyStrain>, shear_modulus: f32, strength: f32) -> bool {
  let load = 2 * shear_modulus * sqrt(second_invariant((*strain).shear));
  if load <= strength {
    return false;
  }
  add_plastic_strain((load - strength) / (sqrt(2.0) * shear_modulus));
  (*strain).shear *= strength / load;
  return true;
}

// V of F = V R. An isotropic material cannot tell them apart.
fn to_deformation(strain: HenckyStrain) -> mat3x3f {
  let growth = expm1(strain.volume / 3);
  return to_matrix(plus_identity(plus_identity((1 + growth) * matrix_expm1(strain.shear), growth), 1));
}

fn to_stress(strain: HenckyStrain, shear_modulus: f32, bulk_modulus: f32) -> mat3x3f {
  return to_matrix(plus_identity(2 * shear_modulus * strain.shear, bulk_modulus * strain.volume));
}
