struct SkinUniforms {
  // The ids of the body's particles.
  first_id: u32,
  particles: u32,
  // Between particles, in metres.
  spacing: f32,
  // For the vertices that have no particles, once, when the origin that positions count from has moved.
  shift: vec3f,
}

// A particle that some vertex follows, in SI units.
struct Followed {
  position: vec3f,
  live: f32,
  velocity: vec3f,
}
