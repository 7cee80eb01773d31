// In 2D the liquid is wherever particles fill enough of the plane.
import package::render::camera::{NO_HIT, depth_of, point_in_plane, pixels_per_metre, sampled, state, texel};
import package::render::light::spiral;
import package::render::output::{Output, tone_mapped, foam_amount, liquid_amount, opaque_color, opaque_depth};
import package::render::varyings::Screen;

// A lone particle fills a little more than this at its centre, so spray is still drawn.
const EDGE = 0.2;
const RIM_TAPS = 16u;

@fragment
fn main(screen: Screen) -> Output {
  let pixel = screen.pixel.xy;
  let amount = texel(liquid_amount, pixel);
  let cover = saturate((amount.a - EDGE) / max(fwidth(amount.a), 1e-4) + 0.5);
  let behind = texel(opaque_color, pixel);
  let solid = texel(opaque_depth, pixel).r;
  if cover == 0 || solid < NO_HIT {
    return tone_mapped(behind, solid);
  }
  let depth = depth_of(point_in_plane(pixel));
  let reach = 3 * state.spacing * pixels_per_metre(depth);
  // How much open air is near, and how much of it is above.
  var air = vec2f(0);
  for (var tap = 0u; tap < RIM_TAPS; tap++) {
    let offset = spiral(tap, RIM_TAPS);
    let near = pixel + reach * offset;
    let open = 1 - smoothstep(0, 0.6, sampled(liquid_amount, near).a);
    air += select(0, open, texel(opaque_depth, near).r >= NO_HIT) * vec2f(1, -offset.y) / f32(RIM_TAPS);
  }
  let tint = amount.rgb / amount.a;
  let foam = texel(foam_amount, pixel).r / amount.a;
  let bright = mix(0.7 * tint, sqrt(tint), saturate(1.4 * foam + 0.9 * air.x));
  let color = mix(bright, vec3f(1), saturate(foam * foam + 1.5 * max(air.y, 0)));
  return tone_mapped(mix(behind, vec4f(color, 1), cover), depth);
}
