import package::materials::cracking::{Cracking, crack};
import package::materials::elastic::{Parameters as Solid, update as update_solid};
import package::materials::state::State;

struct Parameters {
  mu: f32,
  lambda: f32,
  law: f32,
  strength: f32,
  longitudinal: f32,
  lateral: f32,
  fracture_strain: f32,
}

fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let solid = Solid(parameters.mu, parameters.lambda, parameters.law);
  let cracking = Cracking(parameters.strength, parameters.longitudinal, parameters.lateral, parameters.fracture_strain);
  return crack(cracking, state, dt, update_solid(solid, state, gradient, dt));
}
