import package::math::basics::{diagonal, trace};

// 2 μ D′, for the deviatoric rate of strain D′ of a velocity gradient.
fn viscous_stress(viscosity: f32, gradient: mat3x3f) -> mat3x3f {
  return viscosity * (gradient + transpose(gradient) - diagonal(2.0 / 3.0 * trace(gradient)));
}

// Tension would make a fluid clump, so it bears only as much as its viscous stress, which is what a thread of honey needs
// to thin as it stretches. Less while it shrinks, so that tension never does more work than viscosity takes.
fn viscous_tension(viscosity: f32, rate: f32, divergence: f32) -> f32 {
  return viscosity * max(sqrt(2.0) * rate + 2 * min(divergence, 0), 0);
}
