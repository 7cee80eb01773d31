import constants::BOND_REACH;
import package::materials::hencky::{limit_shear, measure_strain, to_deformation, to_stress};
import package::materials::state::{State, deform};
import package::math::stretch::shear_rate;

struct Parameters {
  shear_modulus: f32,
  bulk_modulus: f32,
  friction: f32,
  shear_strength: f32,
  tensile_strength: f32,
  friction_rise: f32,
  inertia: f32,
}

// Drucker-Prager (Klár et al. 2016). history.x is the log volume of the gaps that have opened between grains, which
// must close before it bears load again (Tampubolon et al. 2017). Friction rises with the inertial number,
// μ(I) (Dunatunga and Kamrin 2015): without that, a finer grid gives an ever thinner and faster flow.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  (*state).deformation = deform((*state).deformation, gradient, dt);
  var strain = measure_strain((*state).deformation);
  let gaps = (*state).history.x;
  let bond = saturate(1 - gaps / BOND_REACH);
  let volume = strain.volume + gaps;
  strain.volume = min(volume, bond * parameters.tensile_strength / parameters.bulk_modulus);
  (*state).history.x = volume - strain.volume;
  let pressure = -parameters.bulk_modulus * strain.volume;
  // I / I₀ = agitation / √p.
  let agitation = parameters.inertia * shear_rate(gradient);
  let rise = select(0, parameters.friction_rise * agitation / (agitation + sqrt(pressure)), agitation > 0 && pressure > 0);
  let strength = max(bond * parameters.shear_strength + (parameters.friction + rise) * pressure, 0);
  if limit_shear(&strain, parameters.shear_modulus, strength) || gaps != (*state).history.x {
    (*state).deformation = to_deformation(strain);
  }
  return to_stress(strain, parameters.shear_modulus, parameters.bulk_modulus);
}
