// One piece of a pin, sink or probe. The position is in cells from the grid's middle, or from its carrier.
struct RegionPiece {
  position: vec3f,
  // The pieces of its region, which lie together.
  count: u32,
  rotation: vec4f,
  size: vec3f,
  primitive: u32,
  offset: vec3f,
  side: f32,
  data: u32,
  // All ones for any material, and for no carrier.
  material: u32,
  carrier: u32,
  // Of an inlet or an outlet: one more than its number. An outlet takes what lies above `level`.
  opening: u32,
  level: f32,
  // An inlet's pin moves material between these times.
  velocity: vec3f,
  start: vec3u,
  stop: vec3u,
}

// `GridEmitter` on the host says what these are. Lengths are in cells.
struct Emitter {
  // Its centre, on the grid or from its carrier.
  whole: vec3f,
  carrier: u32,
  fraction: vec3f,
  material: u32,
  rotation: vec4f,
  velocity: vec3f,
  // Particles a second.
  rate: f32,
  start: vec3u,
  // From end to end.
  jitter: f32,
  stop: vec3u,
  blocked: u32,
  lag_position: vec3f,
  first_site: u32,
  lag_velocity: vec3f,
  site_count: u32,
  lag_end: vec3u,
  lag_rate: f32,
  slot: u32,
  serial: u32,
  // One more than the number of its inlet.
  opening: u32,
  attributes: array<f32, 8>,
}

// It is that of an earlier emitter unless the serial numbers match.
struct EmitterState {
  owed: f32,
  cursor: u32,
  serial: u32,
}

// What a probe adds up of one material. Sums take two words each, and `below` holds the least position with its bits flipped.
struct ProbeSums {
  sums: array<atomic<u32>, 16>,
  below: array<atomic<u32>, 3>,
  above: array<atomic<u32>, 3>,
  count: atomic<u32>,
}
