// The underside of a free body with a shallow draught. The body is blurred, so part of it lies above the waterline, where
// a pressure of zero would leave its lift too great. So the liquid under it counts as reaching up into that blur, with the
// pressure under zero that it would have at that height.
import constants::{BLUR, BODIES_PER_CELL, WETTED_FRACTION};
import package::mpm::bindings::frame;
import package::mpm::projection::cells::{BODIES, plan, wall_layer};

// The cosine between gravity and the normal of the free body that most faces down.
fn overhang(cell: u32) -> f32 {
  var most = 0.0;
  for (var slot = 0u; slot < BODIES_PER_CELL * plan.has_bodies; slot++) {
    let gradient = wall_layer(cell, BODIES + slot).xyz;
    most = max(most, dot(frame.gravity, gradient) / max(length(frame.gravity) * length(gradient), 1e-20));
  }
  return most;
}

// Straight under a body, all counts as liquid but the gap between the two.
fn fraction_under(cell: u32, open: f32, fraction: f32) -> f32 {
  let cosine = overhang(cell);
  return fraction + cosine * cosine * min(fraction / WETTED_FRACTION, 1) * (1 - open) * max(1 - fraction, 0);
}

// In cells: about how far a centre lies above the body's true underside.
fn height_in_hull(cell: u32, open: f32) -> f32 {
  return overhang(cell) * BLUR * max(1 - 2 * open, 0);
}
