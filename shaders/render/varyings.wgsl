struct Screen {
  @builtin(position) pixel: vec4f,
  // From -1 to 1, with y up.
  @location(0) place: vec2f,
  @location(1) @interpolate(flat, either) instance: u32,
}

// A square that faces the camera, around one particle.
struct Sprite {
  @builtin(position) pixel: vec4f,
  // From -1 to 1.
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat, either) center: vec3f,
  @location(2) @interpolate(flat, either) radius: f32,
  @location(3) @interpolate(flat, either) color: vec3f,
  @location(4) @interpolate(flat, either) finish: u32,
  @location(5) @interpolate(flat, either) foam: f32,
}

// An opaque surface: colour and coverage, then depth and a flag that is 1 where the caller drew it.
struct Opaque {
  @location(0) color: vec4f,
  @location(1) depth: vec2f,
  @builtin(frag_depth) buffered: f32,
}

// The sphere's normal, in the camera's space.
fn sphere_normal(corner: vec2f) -> vec3f {
  let squared = dot(corner, corner);
  if squared > 1 {
    discard;
  }
  return vec3f(corner, sqrt(max(0, 1 - squared)));
}

// A smooth bump on the unit disc, whose integral is 1.
fn bump(corner: vec2f) -> f32 {
  let falloff = max(0, 1 - dot(corner, corner));
  return 0.955 * falloff * falloff;
}
