import package::math::basics::hash;
import package::render::camera::{state, linear_sampler};
import package::shapes::up::to_y_up;

const SUNLIGHT = vec3f(1.25, 1.13, 0.95);
const HORIZON = vec3f(0.7, 0.86, 1.05);
const ZENITH = vec3f(0.1, 0.34, 0.9);
const GROUND = vec3f(0.42, 0.42, 0.41);
const GOLDEN_ANGLE = 2.39996;
const SHADOW_TAPS = 12u;

@group(0) @binding(120) var liquid_shadow: texture_2d<f32>;
@group(0) @binding(121) var solid_shadow: texture_2d<f32>;

fn lattice_value(cell: vec2i) -> f32 {
  return f32(hash(bitcast<u32>(cell.x + 7919 * cell.y)) >> 8) / f32(1 << 24);
}

fn noise(p: vec2f) -> f32 {
  let cell = vec2i(floor(p));
  let t = smoothstep(vec2f(0), vec2f(1), fract(p));
  let low = mix(lattice_value(cell), lattice_value(cell + vec2i(1, 0)), t.x);
  return mix(low, mix(lattice_value(cell + vec2i(0, 1)), lattice_value(cell + 1), t.x), t.y);
}

// Clouds give a liquid something to reflect, which is what shows its shape.
fn sky(looking: vec3f) -> vec3f {
  let direction = to_y_up(looking);
  if direction.y <= 0 {
    return mix(HORIZON, GROUND, smoothstep(0, 0.35, -direction.y));
  }
  let p = 1.8 * direction.xz / (direction.y + 0.25);
  let cloud = smoothstep(0.56, 0.68, 0.6 * noise(p) + 0.28 * noise(2.3 * p) + 0.12 * noise(5.1 * p));
  let clear = mix(HORIZON, ZENITH, sqrt(direction.y) * smoothstep(0, 0.15, direction.y));
  return mix(clear, vec3f(4.2, 4.1, 3.9), cloud * smoothstep(0.02, 0.3, direction.y));
}

fn skylight(normal: vec3f) -> vec3f {
  return mix(vec3f(0.34, 0.3, 0.25), vec3f(0.34, 0.43, 0.58), 0.5 + 0.5 * to_y_up(normal).y);
}

// The tap-th of `taps` points that fill the unit disc evenly.
fn spiral(tap: u32, taps: u32) -> vec2f {
  let angle = GOLDEN_ANGLE * f32(tap);
  return sqrt((f32(tap) + 0.5) / f32(taps)) * vec2f(cos(angle), sin(angle));
}

// How much of each colour a metre of liquid takes.
fn absorbance(color: vec3f) -> vec3f {
  return -log(clamp(color, vec3f(0.004), vec3f(1))) * (2.3 / state.clarity);
}

// The share of the sun that reaches a point.
fn sun_visibility(point: vec3f, normal: vec3f) -> vec3f {
  let texel_metres = 2 * state.radius / f32(textureDimensions(solid_shadow).x);
  let blur = max(2.5 * texel_metres, 0.6 * state.spacing);
  let seen = (state.sun_view * vec4f(point + 1.5 * blur * normal, 1)).xyz;
  if any(abs(seen.xy) > vec2f(1)) {
    return vec3f(1);
  }
  let soft = blur / state.radius;
  let depth = min(seen.z, 1) - soft;
  var share = vec3f(0);
  for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
    let uv = (seen.xy + soft * spiral(tap, SHADOW_TAPS)) * vec2f(0.5, -0.5) + 0.5;
    let liquid = textureSampleLevel(liquid_shadow, linear_sampler, uv, 0);
    let solid = textureSampleLevel(solid_shadow, linear_sampler, uv, 0).r;
    share += saturate(1 + (solid - depth) / soft) * exp(-liquid.rgb * saturate((depth - liquid.a) / (4 * soft)));
  }
  return share / f32(SHADOW_TAPS);
}

fn highlight(normal: vec3f, looking: vec3f, sharpness: f32) -> f32 {
  return pow(max(dot(normal, normalize(state.sun - looking)), 1e-4), sharpness);
}

fn lit(color: vec3f, gloss: f32, point: vec3f, normal: vec3f, looking: vec3f) -> vec3f {
  let sun = SUNLIGHT * sun_visibility(point, normal) * saturate(dot(normal, state.sun));
  return color * (sun + skylight(normal)) + gloss * sun * highlight(normal, looking, 40);
}
