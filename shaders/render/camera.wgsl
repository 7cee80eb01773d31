// Between pixels, the camera's space and the world. A depth is metres along the camera's axis.
import constants::EMPTY_DEPTH;
import package::render::layout::DrawState;

// A depth or a distance from this up means that nothing is there.
const NO_HIT = EMPTY_DEPTH / 2;

@group(0) @binding(100) var<uniform> state: DrawState;
@group(0) @binding(101) var linear_sampler: sampler;

struct Ray {
  start: vec3f,
  direction: vec3f,
}

fn clip_w(depth: f32) -> f32 {
  return state.projection[3].w - state.projection[2].w * depth;
}

// In the camera's space, for a perspective or an orthographic projection.
fn view_point(pixel: vec2f, depth: f32) -> vec3f {
  let p = state.projection;
  let screen = (2 * pixel / state.size - 1) * vec2f(1, -1);
  return vec3f((screen * clip_w(depth) + p[2].xy * depth - p[3].xy) / vec2f(p[0].x, p[1].y), -depth);
}

fn pixel_of(point: vec3f) -> vec2f {
  let clip = state.projection * vec4f(point, 1);
  return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * state.size;
}

fn pixels_per_metre(depth: f32) -> f32 {
  return 0.5 * state.size.y * state.projection[1].y / clip_w(depth);
}

// What the caller's depth buffer holds for a depth.
fn projected_depth(depth: f32) -> f32 {
  let projected = (state.projection[3].z - state.projection[2].z * depth) / clip_w(depth);
  return select(saturate(projected), f32(1 - state.reversed), depth >= NO_HIT);
}

fn unprojected_depth(projected: f32) -> f32 {
  let p = state.projection;
  let depth = (p[3].z - projected * p[3].w) / (p[2].z - projected * p[2].w);
  return select(depth, NO_HIT, projected == f32(1 - state.reversed));
}

// What our own depth buffer holds: it rises with depth, whatever the caller's planes are.
fn buffer_depth(depth: f32) -> f32 {
  return select(0.5 + 0.5 * depth / (abs(depth) + 2 * state.radius), 1, depth >= NO_HIT);
}

fn to_world(point: vec3f) -> vec3f {
  return (state.view_inverse * vec4f(point, 1)).xyz;
}

fn direction_to_world(direction: vec3f) -> vec3f {
  return (state.view_inverse * vec4f(direction, 0)).xyz;
}

fn depth_of(world_point: vec3f) -> f32 {
  return -(state.view * vec4f(world_point, 1)).z;
}

fn eye_ray(pixel: vec2f) -> Ray {
  let start = view_point(pixel, 0);
  return Ray(to_world(start), normalize(direction_to_world(view_point(pixel, 1) - start)));
}

fn point_on(ray: Ray, distance: f32) -> vec3f {
  return ray.start + distance * ray.direction;
}

// Where a pixel sees the plane of a 2D scene.
fn point_in_plane(pixel: vec2f) -> vec3f {
  let ray = eye_ray(pixel);
  return point_on(ray, -ray.start.z / ray.direction.z);
}

fn texel(image: texture_2d<f32>, pixel: vec2f) -> vec4f {
  return textureLoad(image, vec2u(clamp(pixel, vec2f(0), state.size - 1)), 0);
}

fn sampled(image: texture_2d<f32>, pixel: vec2f) -> vec4f {
  return textureSampleLevel(image, linear_sampler, pixel / state.size, 0);
}
