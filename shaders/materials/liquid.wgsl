// A fluid as the incompressible solver has it. The solver finds its pressure, and leaves that in history.x.
import package::materials::state::State;
import package::materials::viscous::viscous_stress;
import package::math::basics::diagonal;

struct Parameters {
  viscosity: f32,
  mixing: f32,
}

// Only for what `read` gives: the solver takes no stress from particles.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  return viscous_stress(parameters.viscosity, gradient) - diagonal((*state).history.x);
}
