// The same for every substep of a frame.
struct Frame {
  gravity: vec3f,
  dt: f32,
  // dt again, exactly: whole seconds, then two words of fraction.
  ticks: vec3u,
  cell_size: f32,
  speed_limit: f32,
  // A particle this fast is reported, so that the limit can be raised before it bites.
  speed_warning: f32,
  // Cells that anything can move between two binnings.
  run_travel: f32,
  // The share of a cell that one particle fills.
  particle_fill: f32,
  contact_radius: f32,
  contact_stiffness: f32,
  contact_damping: f32,
  // The smallest range of speeds that a tile's integers stand for; rounding noise stays inside it.
  least_range: f32,
  wall_count: u32,
  part_count: u32,
}

struct Material {
  parameters: array<vec4f, 4>,
  density: f32,
  // Which case of the generated `update_material`.
  model: u32,
  deforms: u32,
  // Per second.
  relaxation: f32,
}

struct Clock {
  // Whole seconds, then two words of fraction.
  time: vec3u,
  substeps: u32,
  // Since the last binning.
  run_substeps: u32,
}

struct Tally {
  escaped: atomic<u32>,
  non_finite: atomic<u32>,
  clamped_speeds: atomic<u32>,
  overflows: atomic<u32>,
  speed_warning: atomic<u32>,
}

// A collider. Lengths are in cells, speeds in m/s and rad/s.
struct Wall {
  // The position is split, so that slow motion far from the origin is not rounded away.
  whole: vec3f,
  boundary: u32,
  fraction: vec3f,
  friction: f32,
  rotation: vec4f,
  velocity: vec3f,
  moves: u32,
  spin: vec3f,
}

// One piece of a wall, in the wall's frame.
struct Part {
  size: vec3f,
  primitive: u32,
  offset: vec3f,
  // -1 if the solid is outside the primitive.
  side: f32,
  wall: u32,
  // Where its own data begins in `shape_data`.
  data: u32,
}
