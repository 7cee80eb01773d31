import constants::GAMMA;
import package::render::camera::{NO_HIT, projected_depth, state};

// Tone mapping starts here. Darker colours stay as they are, so the caller's do not shift when seen through liquid.
const SHOULDER = 0.75;

@group(0) @binding(150) var opaque_color: texture_2d<f32>;
@group(0) @binding(151) var opaque_depth: texture_2d<f32>;
@group(0) @binding(152) var liquid_amount: texture_2d<f32>;
@group(0) @binding(153) var foam_amount: texture_2d<f32>;

struct Output {
  // Premultiplied.
  @location(0) color: vec4f,
  @if(WRITES_DEPTH) @builtin(frag_depth) depth: f32,
}

fn tone_mapped(color: vec4f, depth: f32) -> Output {
  if depth >= NO_HIT && state.draws_backdrop == 0 {
    discard;
  }
  let excess = max(color.rgb - SHOULDER, vec3f(0));
  var shown = max(color.rgb - excess + (1 - SHOULDER) * excess / (excess + 1 - SHOULDER), vec3f(0));
  @if(ENCODES_SRGB) { shown = pow(max(shown, vec3f(1e-9)), vec3f(1 / GAMMA)); }
  var output: Output;
  output.color = vec4f(shown, color.a);
  @if(WRITES_DEPTH) { output.depth = projected_depth(depth); }
  return output;
}
