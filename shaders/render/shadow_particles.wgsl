import constants::RADIUS;
import package::render::camera::state;
import package::render::light::absorbance;
import package::render::varyings::{Sprite, bump, sphere_normal};

// Liquid that scatters and bends light casts more shadow than absorption alone would. Per spacing.
const SCATTERING = 0.02;

// Along the sun's rays: the liquid's absorbance and where it begins, or where the first solid is.
@fragment
fn main(sprite: Sprite) -> @location(0) vec4f {
  let depth = sprite.center.z - sphere_normal(sprite.corner).z * 0.5 * state.spacing / state.radius;
  @if(NO_LIQUID) let shadow = vec4f(depth);
  @else let shadow = liquid_shadow_of(sprite, depth);
  return shadow;
}

fn liquid_shadow_of(sprite: Sprite, depth: f32) -> vec4f {
  let spacings = bump(sprite.corner) / (RADIUS * RADIUS);
  return vec4f((absorbance(sprite.color) * state.spacing + SCATTERING) * spacings, depth);
}
