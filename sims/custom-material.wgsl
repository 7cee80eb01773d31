// Bouncing putty: a Maxwell body. It is a neo-Hookean solid to a quick blow, and forgets its shape over
// `relaxation_time`, so that left alone it spreads like a liquid.
fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
  let f = deform((*state).deformation, gradient, dt);
  let b = f * transpose(f);
  let mean = trace(b) / 3;
  let distortion = (1 / mean) * b - diagonal(1);
  // Flow takes away distortion at a rate, and no volume, since the distortion has no trace.
  (*state).deformation = deform(f, distortion, -dt / (2 * parameters.relaxation_time));
  let volume = determinant(f);
  return parameters.shear_modulus * distortion + diagonal(parameters.bulk_modulus * (volume - 1) * volume);
}
