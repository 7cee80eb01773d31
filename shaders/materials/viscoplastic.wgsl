// A Herschel-Bulkley fluid: it flows with the shear stress τ = τ_y + K γ̇ⁿ, and under τ_y it is a damped elastic solid
// (after Saramito 2009). So it stops altogether, which no viscosity would do, however high. The particle remembers the
// spring's stress, in pascals, in place of F − I.
import constants::{LEAST_FLOW, RETURN_STEPS, TORN_VOLUME};
import package::materials::state::State;
import package::materials::viscous::{viscous_stress, viscous_tension};
import package::math::basics::{IDENTITY, diagonal, trace};
import package::math::stretch::shear_rate;

// `viscosity` is K.
struct Parameters {
  viscosity: f32,
  mixing: f32,
  yield_stress: f32,
  flow_index: f32,
  shear_modulus: f32,
  damping: f32,
  bulk_modulus: f32,
  bulk_viscosity: f32,
  most_eddy_viscosity: f32,
}

// K γ̇ⁿ⁻¹.
fn apparent_viscosity(parameters: Parameters, rate: f32) -> f32 {
  return parameters.viscosity * pow(max(rate, LEAST_FLOW), parameters.flow_index - 1);
}

// The share of `excess` that is K γ̇ⁿ, where the rest is `resistance` × γ̇. Newton's method on the logarithms.
fn viscous_share(excess: f32, resistance: f32, consistency: f32, flow_index: f32) -> f32 {
  if flow_index == 1 || consistency == 0 {
    return consistency / (consistency + resistance);
  }
  let logs = log(vec2f(resistance, consistency) / excess);
  var rate = min(-logs.x, -logs.y / flow_index);
  var share = 0.0;
  for (var step = 0u; step <= RETURN_STEPS; step++) {
    let parts = exp(logs + vec2f(1, flow_index) * rate);
    share = parts.y / (parts.x + parts.y);
    rate -= log(parts.x + parts.y) / (1 + (flow_index - 1) * share);
  }
  return share;
}

// Turned with the flow, by the Cayley transform, which is a rotation for a step of any length.
fn turned(spring: mat3x3f, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let spin = (dt / 4) * (gradient - transpose(gradient));
  let axis = vec3f(spin[0].y, spin[0].z, spin[1].z);
  let turn = IDENTITY + (2 / (1 + dot(axis, axis))) * (spin + spin * spin);
  return turn * spring * transpose(turn);
}

// A deviatoric stress, and its √J₂.
struct Shear {
  stress: mat3x3f,
  size: f32,
}

// Advances the spring by backward Euler. What flows has the `consistency` K, or none if the solver takes that part.
fn shear_stress(parameters: Parameters, consistency: f32, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> Shear {
  let spring = turned((*state).deformation - IDENTITY, gradient, dt);
  let resistance = max(parameters.shear_modulus * dt + parameters.damping, LEAST_FLOW);
  let trial = spring + viscous_stress(resistance, gradient);
  var shear = Shear(trial, sqrt((dot(trial[0], trial[0]) + dot(trial[1], trial[1]) + dot(trial[2], trial[2])) / 2));
  let excess = shear.size - parameters.yield_stress;
  if excess > 0 {
    let size = parameters.yield_stress + excess * viscous_share(excess, resistance, consistency, parameters.flow_index);
    shear = Shear((size / shear.size) * trial, size);
  }
  // With no modulus, it forgets any stress that it had.
  let taken = select(1, parameters.shear_modulus * dt / resistance, parameters.shear_modulus > 0);
  (*state).deformation = IDENTITY + spring + taken * (shear.stress - spring);
  return shear;
}

// Only for what `read` gives.
@if(PROJECTION)
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let viscous = viscous_stress(apparent_viscosity(parameters, shear_rate(gradient)), gradient);
  return shear_stress(parameters, 0, state, gradient, dt).stress + viscous - diagonal((*state).history.x);
}

@if(!PROJECTION)
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  if parameters.shear_modulus == 0 {
    (*state).deformation = IDENTITY;
    let plain = package::materials::fluid::Parameters(
      parameters.bulk_modulus, parameters.viscosity, parameters.bulk_viscosity, parameters.mixing, parameters.most_eddy_viscosity
    );
    return package::materials::fluid::update(plain, state, gradient, dt);
  }
  let divergence = trace(gradient);
  let rate = max(shear_rate(gradient), LEAST_FLOW);
  (*state).history.x += dt * divergence;
  let volume = (*state).history.x;
  let shear = shear_stress(parameters, parameters.viscosity, state, gradient, dt);
  let held = min(shear.size, parameters.yield_stress);
  let cohesion = sqrt(2.0) * held * saturate(1 - volume / TORN_VOLUME);
  let tension = cohesion + viscous_tension((shear.size - held) / rate, rate, divergence);
  return shear.stress + diagonal(min(tension, parameters.bulk_modulus * volume + parameters.bulk_viscosity * divergence));
}
