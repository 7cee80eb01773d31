// `Playback` on the host says what these are.
struct Playback {
  now: vec2f,
  before: vec2f,
  after: vec2f,
  step_rate: f32,
  fps: f32,
}

// A collider. Lengths are in cells, and the rest in SI units. `GridCollider` on the host says more.
struct Collider {
  // The position is split, so that slow motion far from the origin is not rounded away.
  whole: vec3f,
  boundary: u32,
  fraction: vec3f,
  friction: f32,
  rotation: vec4f,
  velocity: vec3f,
  moves: u32,
  spin: vec3f,
  // Zero unless it is a free body.
  mass: f32,
  pivot: vec3f,
  just_placed: u32,
  own_velocity: vec3f,
  last_command: u32,
  own_spin: vec3f,
  prescribed: u32,
  sweep_velocity: vec3f,
  // In 2^-32 of a turn.
  phase: u32,
  sweep_spin: vec3f,
  segment: u32,
  age: vec3u,
  last_segment: u32,
  force: vec3f,
  frequency: f32,
  torque: vec3f,
  ramp: f32,
  amplitude: vec3f,
  least_gyration: f32,
  angle: vec3f,
  // A free body's mass over its surface, in kg/m³ × cells. Zero if something else bears its load.
  areal_density: f32,
  centroid: vec3f,
  // A bit for each stop that it rests on in this step of the incompressible solver.
  held_stops: u32,
  // Zero if it has none.
  hinge: vec3f,
  // As `areal_density`, whatever bears its load.
  mass_per_area: f32,
  applied_force: vec3f,
  damping: f32,
  applied_torque: vec3f,
  stop_count: u32,
  // A free body's own motion before such a step, and the mass and inertia that a liquid's grip adds to it in the step.
  earlier_velocity: vec3f,
  grip_mass: f32,
  earlier_spin: vec3f,
  grip_inertia: f32,
  // Its load in the last such step in which the liquid was awake.
  resting_force: vec3f,
  reports_touches: u32,
  resting_torque: vec3f,
  thin: u32,
  // That of the origin which `whole` counts from.
  origin_shift: vec3f,
  seepage: f32,
  most_displaced: f32,
  // Of a shape that deforms.
  frame_count: f32,
  loops: u32,
  playback: Playback,
  // For each stop, the normal with the least speed, and then the lever in metres.
  stops: array<mat2x4f, 4>,
  gyration: mat3x3f,
}

// The steady motion from one keyframe to the next.
struct Segment {
  end: vec3u,
  velocity: vec3f,
  spin: vec3f,
}

// What code has asked of a collider. A field is due if its serial number is above the collider's `last_command`.
// Positions are in cells from the grid's middle.
struct Command {
  jump_position: vec3f,
  jump_position_serial: u32,
  position: vec3f,
  position_serial: u32,
  velocity: vec3f,
  velocity_serial: u32,
  spin: vec3f,
  spin_serial: u32,
  force: vec3f,
  jump_rotation_serial: u32,
  torque: vec3f,
  rotation_serial: u32,
  jump_rotation: vec4f,
  rotation: vec4f,
  stops: array<mat2x4f, 4>,
  slide: vec3f,
  guide_serial: u32,
  twist: vec3f,
  stop_count: u32,
  damping: f32,
  reshape_serial: u32,
  serial: u32,
}

// One piece of a collider, in the collider's frame.
struct Piece {
  size: vec3f,
  primitive: u32,
  offset: vec3f,
  // -1 if the solid is outside the primitive.
  side: f32,
  collider: u32,
  // Where its own data begins in `shape_data`.
  data: u32,
  // Where its baked field begins, in fours of words; 0 if it has none.
  field: u32,
  // 1 if its data is frames of triangles.
  deforms: u32,
}

// Of one material on one collider, in a frame: a count in two words, and the bits of the greatest speed.
struct Touch {
  count: array<atomic<u32>, 2>,
  speed: atomic<u32>,
}
