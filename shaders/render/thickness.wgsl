// Adds up the liquid along each ray, in particle spacings. In 2D that is the share of the plane that it fills.
import constants::SHRINK;
import package::render::camera::{state, texel};
import package::render::varyings::{Sprite, bump};

// Spacings below the surface at which foam can still be seen.
const FOAM_DEPTH = 7.0;

@if(!TWO_D) @group(0) @binding(141) var opaque_depth: texture_2d<f32>;
@if(!TWO_D) @group(0) @binding(142) var liquid_depth: texture_2d<f32>;

struct Amounts {
  // Colour times thickness, and thickness.
  @location(0) liquid: vec4f,
  @location(1) foam: f32,
}

@fragment
fn main(sprite: Sprite) -> Amounts {
  let narrowness = state.spacing / sprite.radius;
  var thickness = bump(sprite.corner) * narrowness * narrowness;
  var foam = sprite.foam;
  @if(!TWO_D) {
    let pixel = sprite.pixel.xy * SHRINK;
    thickness *= saturate(1 + (texel(opaque_depth, pixel).r + sprite.center.z) / sprite.radius);
    // A drop in the air does not whiten the surface behind it.
    foam *= saturate(1 - abs(texel(liquid_depth, pixel).r + sprite.center.z) / (FOAM_DEPTH * state.spacing));
  }
  return Amounts(vec4f(sprite.color, 1) * thickness, foam * thickness);
}
