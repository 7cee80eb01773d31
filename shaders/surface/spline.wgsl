import constants::DIM;

// The quadratic B-spline's weight of the node `step` from the nearest one, for a point that is `past` that.
fn spline_weight(past: vec3f, step: vec3i) -> f32 {
  let side = 0.5 + vec3f(step) * past;
  let weights = select(0.5 * side * side, 0.75 - past * past, step == vec3i(0));
  return weights.x * weights.y * select(1, weights.z, DIM == 3);
}
