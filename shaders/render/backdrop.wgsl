import package::render::camera::{NOTHING, shot, unprojected_depth};

// The target as the caller left it, or one clear pixel if it cannot be read.
@group(0) @binding(130) var callers: texture_2d<f32>;
// Likewise its depth, or one pixel at 0.
@group(0) @binding(131) var callers_depth: texture_depth_2d;

fn depth_of_callers(pixel: vec2f) -> f32 {
  let projected = textureLoad(callers_depth, min(vec2u(pixel), textureDimensions(callers_depth) - 1), 0);
  return select(unprojected_depth(projected), NOTHING, projected == 0);
}

fn backdrop_or_callers(backdrop: vec3f, pixel: vec2f) -> vec4f {
  if shot.draws_backdrop != 0 {
    return vec4f(backdrop, 1);
  }
  let color = textureLoad(callers, min(vec2u(pixel), textureDimensions(callers) - 1), 0);
  @if(ENCODES_SRGB) { return vec4f(pow(color.rgb, vec3f(2.2)), color.a); }
  @else { return color; }
}
