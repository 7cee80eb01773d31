// The smoothing behind every answer: a particle at r counts for (1 − r²)³. Lengths are in smoothing radii, from the grid's
// middle. The host makes the module `constants` of this folder.
import constants::DIM;
import package::mpm::bindings::frame;
import package::mpm::questions::constants::{RADIUS_SPACINGS, WEIGHT_INTEGRAL};

// In cells.
fn radius() -> f32 {
  return max(1, RADIUS_SPACINGS * pow(frame.particle_fill, 1.0 / DIM));
}

fn fill_of(weight: f32) -> f32 {
  return weight * frame.particle_fill / (WEIGHT_INTEGRAL * pow(radius(), DIM));
}
