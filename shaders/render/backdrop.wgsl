import constants::GAMMA;
import package::render::camera::{NO_HIT, state, unprojected_depth};

// The target as the caller left it, or one clear pixel if it cannot be read.
@group(0) @binding(130) var target_color: texture_2d<f32>;
// Its depth buffer, or one pixel at 0 if that cannot be read. Compatibility mode cannot load from a depth type.
@group(0) @binding(131) var target_depth: texture_2d<f32>;

fn target_depth_at(pixel: vec2f) -> f32 {
  let projected = textureLoad(target_depth, min(vec2u(pixel), textureDimensions(target_depth) - 1), 0).x;
  return select(unprojected_depth(projected), NO_HIT, projected == 0);
}

fn backdrop_or_target(backdrop: vec3f, pixel: vec2f) -> vec4f {
  if state.draws_backdrop != 0 {
    return vec4f(backdrop, 1);
  }
  let color = textureLoad(target_color, min(vec2u(pixel), textureDimensions(target_color) - 1), 0);
  @if(ENCODES_SRGB) { return vec4f(pow(max(color.rgb, vec3f(1e-6)), vec3f(GAMMA)), color.a); }
  @else { return color; }
}
