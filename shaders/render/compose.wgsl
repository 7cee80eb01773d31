// Shades the liquid's surface over what is opaque.
import package::render::camera::{
  NO_HIT, eye_ray, pixel_of, pixels_per_metre, sampled, state, texel, to_world, direction_to_world, view_point,
};
import package::render::light::{GROUND, SUNLIGHT, absorbance, highlight, sky, skylight, spiral, sun_visibility};
import package::render::output::{Output, tone_mapped, foam_amount, liquid_amount, opaque_color, opaque_depth};
import package::render::varyings::Screen;

const REFRACTIVE_INDEX = 1.33;
const OCCLUSION_TAPS = 16u;
const THICKNESS_TAPS = 8u;

@group(0) @binding(154) var liquid_depth: texture_2d<f32>;

// Screen-space ambient occlusion. A point is in a crease if opposite neighbours are nearer than it, on average.
fn ambient_light(pixel: vec2f, depth: f32) -> f32 {
  let reach = 0.04 * state.radius;
  let pixels = reach * pixels_per_metre(depth);
  var occlusion = 0.0;
  for (var tap = 0u; tap < OCCLUSION_TAPS; tap++) {
    let offset = spiral(tap, OCCLUSION_TAPS);
    let step = round(offset * length(offset) * pixels);
    // Inverse depth is linear across a plane.
    let mean = 2 / (1 / texel(opaque_depth, pixel + step).r + 1 / texel(opaque_depth, pixel - step).r);
    let inside = all(abs(step) < min(pixel, state.size - pixel));
    let rise = select(0, depth - mean, inside) / reach;
    occlusion += saturate(rise / dot(offset, offset)) * saturate(2 - 2 * rise);
  }
  return 1 - 0.8 * occlusion / f32(OCCLUSION_TAPS);
}

// At an edge, takes the side where the depth changes less, so that the edge does not tilt the normal.
fn tangent(pixel: vec2f, point: vec3f, step: vec2f) -> vec3f {
  let furthest = 100 * state.spacing - point.z;
  let after = view_point(pixel + step, min(texel(liquid_depth, pixel + step).r, furthest)) - point;
  let before = point - view_point(pixel - step, min(texel(liquid_depth, pixel - step).r, furthest));
  if abs(after.z - before.z) < 0.5 * state.spacing {
    return after + before;
  }
  return select(after, before, abs(before.z) < abs(after.z));
}

fn blurred_amount(pixel: vec2f, depth: f32) -> vec4f {
  let pixels = 1.2 * state.spacing * pixels_per_metre(depth);
  var total = vec4f(0);
  for (var tap = 0u; tap < THICKNESS_TAPS; tap++) {
    total += sampled(liquid_amount, pixel + pixels * spiral(tap, THICKNESS_TAPS));
  }
  return total / f32(THICKNESS_TAPS);
}

// What the bent ray reaches, unless that is in front of the liquid.
fn refracted(pixel: vec2f, point: vec3f, normal: vec3f, thickness: f32) -> vec4f {
  let bent = refract(normalize(point - view_point(pixel, 0)), normal, 1 / REFRACTIVE_INDEX);
  let reached = pixel_of(point + min(thickness + 3 * state.spacing, 0.3 * state.radius) * bent);
  return sampled(opaque_color, select(pixel, reached, texel(opaque_depth, reached).r > -point.z));
}

fn liquid_color(pixel: vec2f, depth: f32) -> vec4f {
  let point = view_point(pixel, depth);
  let facing = normalize(cross(tangent(pixel, point, vec2f(0, 1)), tangent(pixel, point, vec2f(1, 0))));
  let normal = direction_to_world(facing);
  let looking = eye_ray(pixel).direction;
  let amount = blurred_amount(pixel, depth);
  let tint = amount.rgb / max(amount.a, 1e-4);
  let thickness = amount.a * state.spacing;
  let sun = SUNLIGHT * sun_visibility(to_world(point), normal);

  let behind = refracted(pixel, point, facing, thickness);
  let clearness = exp(-absorbance(tint) * (thickness + 0.03 * state.clarity));
  let murk = 1 - exp(-1.2 * (thickness / state.clarity + 0.1));
  // Light that is scattered near the surface has lost little colour.
  let lit = max(tint, vec3f(1e-6));
  let scattered = mix(1.5 * pow(lit, vec3f(0.7)), 0.5 * pow(lit, vec3f(1.3)), sqrt(murk));
  let glow = scattered * (0.55 * skylight(normal) + 0.4 * sun * (0.6 + 0.4 * dot(normal, state.sun)));
  // Where the target cannot be read, blending can only dim it, so the tint is added as if the target were grey.
  let unread = (1 - behind.a) * min(clearness.r, min(clearness.g, clearness.b));
  let through = vec4f(behind.rgb * clearness + GROUND * ((1 - behind.a) * clearness - unread), 1 - unread);
  let body = mix(through, vec4f(glow, 1), murk);

  // Schlick's approximation. It starts a little above water's 2%, because this sky is dimmer than a real one.
  let fresnel = 0.03 + 0.97 * pow(clamp(1 + dot(normal, looking), 1e-6, 1), 5);
  let glint = sun * (12 * highlight(normal, looking, 500) + 0.12 * highlight(normal, looking, 40));
  let clear = mix(body, vec4f(sky(reflect(looking, normal)), 1), min(fresnel, 0.7)) + vec4f(glint, 0);

  let foam = mix(vec3f(1), tint, 0.1) * (1.8 * skylight(normal) + 0.8 * sun * (0.6 + 0.4 * dot(normal, state.sun)));
  return mix(clear, vec4f(foam, 1), 1 - exp(-1.9 * sampled(foam_amount, pixel).r));
}

@fragment
fn main(screen: Screen) -> Output {
  let pixel = screen.pixel.xy;
  let solid = texel(opaque_depth, pixel).r;
  let liquid = texel(liquid_depth, pixel).r;
  var color = texel(opaque_color, pixel);
  if liquid < NO_HIT {
    color = liquid_color(pixel, liquid);
  } else if state.liquid_only != 0 || texel(opaque_depth, pixel).g != 0 {
    discard;
  } else if solid < NO_HIT {
    color = vec4f(color.rgb * ambient_light(pixel, solid), color.a);
  }
  return tone_mapped(color, min(solid, liquid));
}
