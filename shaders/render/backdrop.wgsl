import package::render::camera::shot;

// Of colliders.
const STEEL = vec3f(0.2, 0.22, 0.26);

// The target as the caller left it, or one clear pixel if it cannot be read.
@group(0) @binding(130) var callers: texture_2d<f32>;

fn backdrop_or_callers(backdrop: vec3f, pixel: vec2f) -> vec4f {
  if shot.draws_backdrop != 0 {
    return vec4f(backdrop, 1);
  }
  let color = textureLoad(callers, min(vec2u(pixel), textureDimensions(callers) - 1), 0);
  @if(ENCODES_SRGB) { return vec4f(pow(color.rgb, vec3f(2.2)), color.a); }
  @else { return color; }
}
