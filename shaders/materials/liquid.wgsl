// A fluid as the incompressible solver has it. The solver finds its pressure, and leaves that in history.x.
import package::materials::state::State;
import package::math::basics::{diagonal, trace};

struct Parameters {
  viscosity: f32,
  mixing: f32,
}

// Only for what `read` gives: the solver takes no stress from particles.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let shear = gradient + transpose(gradient) - diagonal(2.0 / 3.0 * trace(gradient));
  return parameters.viscosity * shear - diagonal((*state).history.x);
}
