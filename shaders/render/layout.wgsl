// All that one picture is drawn from, besides particles, colliders and the palette. Lengths are in metres. What the shaders
// call the world counts from where the particles' positions do, so that float32 is enough.
struct DrawState {
  view: mat4x4f,
  view_inverse: mat4x4f,
  projection: mat4x4f,
  // From the world to the cube from -1 to 1 that the shadow map covers, and back.
  sun_view: mat4x4f,
  sun_view_inverse: mat4x4f,
  // Towards the sun.
  sun: vec3f,
  // The distance between neighbouring particles.
  spacing: f32,
  // The box that is shown, and that has shadows.
  center: vec3f,
  radius: f32,
  half_size: vec3f,
  // How far light gets into a liquid.
  clarity: f32,
  // The solver's grid.
  origin: vec3f,
  cell_size: f32,
  // The target's size in pixels.
  size: vec2f,
  // The speeds or pressures at the ends of the colour ramp.
  range: vec2f,
  // The height of the floor that containers stand on, if `has_ground`.
  ground: f32,
  has_ground: u32,
  piece_count: u32,
  coloring: u32,
  field_count: u32,
  // The speed at which a liquid turns white.
  foam_speed: f32,
  draws_surface: u32,
  draws_backdrop: u32,
  // For a caller that draws all else itself, and blends the liquid over that.
  liquid_only: u32,
  // Whether the projection puts the far plane at 0.
  reversed: u32,
}
