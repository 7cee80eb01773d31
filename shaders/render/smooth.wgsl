// One 1D pass of the narrow-range filter (Truong and Yuksel 2018), which turns the spheres' depths into a surface and
// keeps the edge between one sheet of liquid and another behind it.
import constants::SMOOTHING_PASSES;
import package::render::camera::{NO_HIT, pixels_per_metre, state, texel};
import package::render::varyings::Screen;

const MAX_TAPS = 12.0;
// In particle spacings: depths within this range are one surface, and those beyond it count as this far behind.
const RANGE = 3.5;
const BEHIND = 0.8;

@group(0) @binding(140) var unsmoothed: texture_2d<f32>;
@group(0) @binding(141) var opaque_depth: texture_2d<f32>;

// Where a solid nearer than `before` hides the liquid, the liquid has no edge to round off.
fn depth_at(pixel: vec2f, before: f32) -> f32 {
  let liquid = texel(unsmoothed, pixel).r;
  if liquid < NO_HIT {
    return liquid;
  }
  let solid = texel(opaque_depth, pixel).r;
  return select(NO_HIT, solid, solid < before);
}

@fragment
fn main(screen: Screen) -> @location(0) f32 {
  let lines = SMOOTHING_PASSES;
  let line = lines[screen.instance];
  let depth = texel(unsmoothed, screen.pixel.xy).r;
  if depth >= NO_HIT {
    return depth;
  }
  let reach = line.z * state.spacing * pixels_per_metre(depth);
  let stride = ceil(reach / MAX_TAPS);
  let range = RANGE * state.spacing;
  // The range follows the last depth on each side, so that a slope counts as one surface.
  var last = vec2f(depth);
  var total = vec2f(0, 1);
  for (var away = stride; away <= max(reach, 1); away += stride) {
    let step = away * line.xy;
    let pair = vec2f(depth_at(screen.pixel.xy + step, last.x), depth_at(screen.pixel.xy - step, last.y));
    // If either tap is on something in front, both are skipped: one alone would tilt the surface.
    if any(pair < last - range) {
      continue;
    }
    let far = pair > last + range;
    last = select(pair, last, far);
    let offsets = select(pair - depth, vec2f(BEHIND * state.spacing), far);
    total += exp(-3 * away * away / (reach * reach)) * vec2f(offsets.x + offsets.y, 2);
  }
  return depth + total.x / total.y;
}
