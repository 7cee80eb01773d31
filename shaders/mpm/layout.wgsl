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
  interval_travel: f32,
  // The share of a cell that one particle fills.
  particle_fill: f32,
  contact_radius: f32,
  contact_stiffness: f32,
  contact_damping: f32,
  // The smallest range of speeds that a tile's integers stand for; rounding noise stays inside it.
  least_range: f32,
  collider_count: u32,
  piece_count: u32,
  // In metres, where the middle of the grid lies.
  origin: vec3f,
  duration: f32,
  // From density × acceleration to the units of the collider impulses, and from those to newtons.
  impulse_scale: f32,
  impulse_unit: f32,
  // Where this frame's commands begin, or all ones if it has none.
  first_command: u32,
  force_count: u32,
  // Colliders wait while a scene settles.
  settling: u32,
  // The mean time from one binning to the next.
  interval_time: f32,
  // Always 3. See `stencil_layers` and `keep_alive`.
  layers: u32,
  // 1 if the host retries a binning interval that overflows, and how many times wider the ranges of the sums then are.
  retries: u32,
  headroom: f32,
  // 1 if the host raises the speed bound in mid-frame.
  raises: u32,
  substeps: u32,
  intervals: u32,
  // 1 if the host has supplied dispatches for several candidates, so that some may be spare.
  covering: u32,
  // 1 if material may sleep, and the changes from code so far that wake it all.
  sleeps: u32,
  disturbances: u32,
}

// Heads a frame's candidates.
struct Choice {
  up: vec3f,
  // The cells that 1 m/s covers in the frame.
  travel: f32,
  count: u32,
  // The binning intervals of the frame that are already done.
  first_interval: u32,
  level_ratio: f32,
  // 1 once more frames have been recorded after this one than may wait for a submit.
  expired: u32,
  // Whole cells by which code has moved the origin.
  origin_shift: vec3f,
  collider_count: u32,
}

// `Conditions` on the host says what these are.
struct Candidate {
  hazard_min: vec3f,
  fastest: f32,
  hazard_max: vec3f,
  drop: f32,
  top: f32,
  level: u32,
}

// acceleration + radial r̂ + swirl × r̂ − drag v, fading with distance. The centre is in cells from the grid's middle.
struct Force {
  center: vec3f,
  inverse_radius: f32,
  acceleration: vec3f,
  radial: f32,
  swirl: vec3f,
  drag: f32,
  // `Force` on the host says what these are. They are zero unless it is an absorber.
  axes: mat3x3f,
  end: f32,
}

struct Material {
  parameters: array<vec4f, 4>,
  density: f32,
  diffusivity: f32,
  // Which case of the generated `update_material`.
  model: u32,
  deforms: u32,
  // Per second.
  relaxation: f32,
  inelastic_volume: u32,
  // `Averaging` on the host says what these are.
  flip_share: f32,
  pressure_share: f32,
  firm: u32,
  // Its velocity field, and its pressure for each unit of log volume.
  field: u32,
  modulus: f32,
  adapts: u32,
  // `Resting` on the host says what these are.
  rest_radius: f32,
  drifts: u32,
  rest_tick: f32,
  rest_damping: f32,
  sleeps_in_parts: u32,
  // 1 for a viscoplastic fluid, which keeps its shear stress where a solid keeps F.
  remembers_shear: u32,
  yield_stress: f32,
  surface_tension: f32,
  // 1 if the time step allows for it.
  present: u32,
}

struct Clock {
  // Whole seconds, then two words of fraction.
  time: vec3u,
  substeps: u32,
  // Since the last binning.
  interval_substeps: u32,
  // The overflows that had been counted by then.
  earlier_overflows: u32,
  // The substeps that this binning is to serve, and 1 if the last grid update was past them.
  interval_length: u32,
  spare: u32,
  // The frame's, with `undermined` added, when all material was last woken.
  disturbances: u32,
}

// What a snapshot holds before its colliders.
struct SnapshotHead {
  // The first words of the counters.
  counts: array<u32, 5>,
  // From here on it is a copy of the world.
  clock: Clock,
}

struct Counters {
  escaped: atomic<u32>,
  non_finite: atomic<u32>,
  clamped_speeds: atomic<u32>,
  overflows: atomic<u32>,
  crushed: atomic<u32>,
  speed_warning: atomic<u32>,
  removed: atomic<u32>,
  // Also the next id.
  created: u32,
  // 1 if a frame has run after it expired.
  overrun: u32,
  // 1 if the last G2P2G was spare, and so the next grid update is.
  spare: u32,
  // Calm particles that have been taken from under others. It may wrap.
  undermined: atomic<u32>,
  // Solves of the incompressible solver that fell short.
  short_solves: u32,
  // Changes that users' dispatches asked for, and could not have.
  refused_changes: atomic<u32>,
  // In 64 bits: changes of material, and what they have added to the sum of all densities.
  converted: array<atomic<u32>, 2>,
  density_change: array<atomic<u32>, 2>,
  // In 64 bits, since one binning interval alone can take it past 32.
  withheld: vec2u,
  // The other counters and then the substeps, in 64 bits, as of the last binning interval's start.
  widened: array<vec2u, 7>,
  // The particles that each inlet has made, or each outlet has taken.
  passed: array<atomic<u32>, 32>,
}

// Heads the columns of particles that code adds.
struct NewParticles {
  // For each of the particles' columns: which of the given ones fills it, or all ones; and else the word that does.
  sources: array<u32, 64>,
  words: array<u32, 64>,
  count: u32,
  // 1 if they have been here before, and so have their ids and are no longer to count as removed.
  returning: u32,
  // 1 if they count as withheld when they do not fit.
  withholds: u32,
  // If they are new: the id of the first, which the given ids count from.
  first_id: u32,
  // The default stiffness that they had over the scene's full one, and the ratio of its levels.
  softness: f32,
  level_ratio: f32,
  tickets: atomic<u32>,
  accepted: u32,
}

// A named body: a run of ids, and where its shape begins among the rest positions.
struct IdRange {
  first_id: u32,
  count: u32,
  first_rest: u32,
}

// `BodySums` on the host says what these are. Each takes two words.
struct BodySums {
  words: array<atomic<u32>, 56>,
}

// The point is in cells from the grid's middle.
struct Push {
  impulse: vec3f,
  has_point: u32,
  point: vec3f,
  // The density that the sums count as 1, and the mass of a particle that has it.
  density_unit: f32,
  mass_unit: f32,
}
