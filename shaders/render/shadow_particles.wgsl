import constants::RADIUS;
import package::render::camera::state;
import package::render::light::absorbance;
import package::render::varyings::{Shadow, Sprite, bump, sphere_normal};

// Liquid that scatters and bends light casts more shadow than absorption alone would. Per spacing.
const SCATTERING = 0.02;

@fragment
fn main(sprite: Sprite) -> Shadow {
  let depth = sprite.center.z - sphere_normal(sprite.corner).z * 0.5 * state.spacing / state.radius;
  let spacings = bump(sprite.corner) / (RADIUS * RADIUS);
  return Shadow(vec4f((absorbance(sprite.color) * state.spacing + SCATTERING) * spacings, depth), depth);
}
