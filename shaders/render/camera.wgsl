import package::render::layout::Shot;

// A depth is metres along the camera's axis. This one means that nothing is there.
const NOTHING = 1e30;

@group(0) @binding(100) var<uniform> shot: Shot;
@group(0) @binding(101) var smoothly: sampler;

struct Ray {
  start: vec3f,
  direction: vec3f,
}

fn clip_w(depth: f32) -> f32 {
  return shot.projection[3].w - shot.projection[2].w * depth;
}

// In the camera's space, for a perspective or an orthographic projection.
fn view_point(pixel: vec2f, depth: f32) -> vec3f {
  let p = shot.projection;
  let screen = (2 * pixel / shot.size - 1) * vec2f(1, -1);
  return vec3f((screen * clip_w(depth) + p[2].xy * depth - p[3].xy) / vec2f(p[0].x, p[1].y), -depth);
}

fn pixel_of(point: vec3f) -> vec2f {
  let clip = shot.projection * vec4f(point, 1);
  return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * shot.size;
}

fn pixels_per_metre(depth: f32) -> f32 {
  return 0.5 * shot.size.y * shot.projection[1].y / clip_w(depth);
}

// What the caller's depth buffer holds for a depth.
fn projected_depth(depth: f32) -> f32 {
  let projected = (shot.projection[3].z - shot.projection[2].z * depth) / clip_w(depth);
  return select(saturate(projected), f32(1 - shot.reversed), depth >= NOTHING);
}

fn unprojected_depth(projected: f32) -> f32 {
  let p = shot.projection;
  return select((p[3].z - projected * p[3].w) / (p[2].z - projected * p[2].w), NOTHING, projected == f32(1 - shot.reversed));
}

// What our own depth buffer holds: it rises with depth, whatever the caller's planes are.
fn buffer_depth(depth: f32) -> f32 {
  return select(0.5 + 0.5 * depth / (abs(depth) + 2 * shot.radius), 1, depth >= NOTHING);
}

fn to_world(point: vec3f) -> vec3f {
  return (shot.view_inverse * vec4f(point, 1)).xyz;
}

fn turn_to_world(direction: vec3f) -> vec3f {
  return (shot.view_inverse * vec4f(direction, 0)).xyz;
}

fn depth_of(world_point: vec3f) -> f32 {
  return -(shot.view * vec4f(world_point, 1)).z;
}

fn eye_ray(pixel: vec2f) -> Ray {
  let start = view_point(pixel, 0);
  return Ray(to_world(start), normalize(turn_to_world(view_point(pixel, 1) - start)));
}

fn point_on(ray: Ray, distance: f32) -> vec3f {
  return ray.start + distance * ray.direction;
}

// Where a pixel sees the plane of a 2D scene.
fn flat_point(pixel: vec2f) -> vec3f {
  let ray = eye_ray(pixel);
  return point_on(ray, -ray.start.z / ray.direction.z);
}

fn texel(image: texture_2d<f32>, pixel: vec2f) -> vec4f {
  return textureLoad(image, vec2u(clamp(pixel, vec2f(0), shot.size - 1)), 0);
}

fn sampled(image: texture_2d<f32>, pixel: vec2f) -> vec4f {
  return textureSampleLevel(image, smoothly, pixel / shot.size, 0);
}
