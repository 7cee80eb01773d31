// One line of the narrow-range filter (Truong and Yuksel 2018), which turns the spheres' depths into a surface and
// keeps the edge between one sheet of liquid and another behind it.
import package::render::camera::{NOTHING, pixels_per_metre, shot, texel};
import package::render::varyings::Screen;

const MOST_TAPS = 12.0;
// In particle spacings: depths within this range are one surface, and those beyond it count as this far behind.
const RANGE = 3.5;
const BEHIND = 0.8;

@group(0) @binding(140) var rough: texture_2d<f32>;
@group(0) @binding(141) var opaque_depth: texture_2d<f32>;

// Where a solid nearer than `before` hides the liquid, the liquid has no edge to round off.
fn depth_at(pixel: vec2f, before: f32) -> f32 {
  let liquid = texel(rough, pixel).r;
  if liquid < NOTHING {
    return liquid;
  }
  let solid = texel(opaque_depth, pixel).r;
  return select(NOTHING, solid, solid < before);
}

@fragment
fn main(screen: Screen) -> @location(0) f32 {
  // A direction, and a reach in spacings. The diagonals take out the streaks that the axes leave.
  let lines = array(
    vec3f(1, 0, 4), vec3f(0, 1, 4), vec3f(1, 1, 2.4), vec3f(1, -1, 2.4), vec3f(1, 0, 1.2), vec3f(0, 1, 1.2),
  );
  let line = lines[screen.instance];
  let depth = texel(rough, screen.pixel.xy).r;
  if depth >= NOTHING {
    return depth;
  }
  let reach = line.z * shot.spacing * pixels_per_metre(depth);
  let stride = ceil(reach / MOST_TAPS);
  let range = RANGE * shot.spacing;
  // Each side follows its own slope.
  var last = vec2f(depth);
  var total = vec2f(0, 1);
  for (var away = stride; away <= max(reach, 1); away += stride) {
    let step = away * line.xy;
    let pair = vec2f(depth_at(screen.pixel.xy + step, last.x), depth_at(screen.pixel.xy - step, last.y));
    // Both go if either is of something in front, or the surface would tilt.
    if any(pair < last - range) {
      continue;
    }
    let far = pair > last + range;
    last = select(pair, last, far);
    let offsets = select(pair - depth, vec2f(BEHIND * shot.spacing), far);
    total += exp(-3 * away * away / (reach * reach)) * vec2f(offsets.x + offsets.y, 2);
  }
  return depth + total.x / total.y;
}
