struct SkinUniforms {
  // The ids of the body's particles.
  first_id: u32,
  particles: u32,
  // Between particles, in metres.
  spacing: f32,
}

// A particle that some vertex follows, in SI units.
struct Followed {
  position: vec3f,
  live: f32,
  velocity: vec3f,
}
