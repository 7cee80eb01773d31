// Tension past a solid's strength damages it: Rankine's criterion with linear softening, smeared over a band of particles
// (Bažant and Oh 1983). Strain beyond (1 − d) × strength goes into opening a crack, and adds to the damage d. At d = 1 it bears
// no tension, and bears pressure once the gaps around it have closed. d is history.y. Their log volume is history.z, which the
// volume correction measures.
import constants::CRACK_SWEEPS;
import package::materials::state::State;
import package::math::basics::{IDENTITY, largest};
import package::math::svd::{from_principal, svd};

struct Cracking {
  strength: f32,
  longitudinal: f32,
  lateral: f32,
  fracture_strain: f32,
}

fn crack(parameters: Cracking, state: ptr<function, State>, dt: f32, stress: mat3x3f) -> mat3x3f {
  let f = (*state).deformation;
  // Or rubble would come to rest as a cloud.
  if (*state).history.z > 0 {
    if dt > 0 {
      (*state).history.z = max((*state).history.z + log(max(determinant(f), 1e-6)), 0);
      (*state).deformation = IDENTITY;
    }
    return mat3x3f();
  }
  let limit = (1 - (*state).history.y) * parameters.strength * max(determinant(f), 0);
  // Gershgorin's circles spare most particles the SVD.
  let normal = vec3f(stress[0].x, stress[1].y, stress[2].z);
  let shear = abs(vec3f(stress[1].z, stress[2].x, stress[0].y));
  if largest(normal + shear.yzx + shear.zxy) <= limit {
    return stress;
  }
  let parts = svd(f);
  let axes = parts.u;
  let along = stress * axes;
  var principal = vec3f(dot(axes[0], along[0]), dot(axes[1], along[1]), dot(axes[2], along[2]));
  var opening = vec3f(0);
  for (var sweep = 0u; sweep < CRACK_SWEEPS; sweep++) {
    // All at once, so that the order of the axes does not matter. This share of the excess never overshoots.
    let excess = max(principal - limit, vec3f(0));
    let steps = excess / (parameters.longitudinal + max(dot(sign(excess), vec3f(1)) - 1, 0) * parameters.lateral);
    opening += steps;
    principal -= (parameters.longitudinal - parameters.lateral) * steps + parameters.lateral * dot(steps, vec3f(1));
  }
  if dt > 0 {
    (*state).history.y = min((*state).history.y + largest(opening) / parameters.fracture_strain, 1);
    // Past its length at rest, a loose particle would be left with a pressure that drove it on, ever faster.
    let taken = min(opening, max(parts.sigma - 1, vec3f(0)));
    (*state).deformation = f + from_principal(axes, -taken / (1 + taken)) * f;
  }
  return from_principal(axes, min(principal, vec3f(limit)));
}
