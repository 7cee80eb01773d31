// `Settings` on the host says what most of these are. Lengths are in voxels.
struct Mesher {
  origin: vec3f,
  voxel_size: f32,
  voxels_per_cell: f32,
  particle_volume: f32,
  spread: f32,
  least_fill: f32,
  strength: f32,
  scale: f32,
  width: f32,
  halo: f32,
  stride: u32,
  // A bit for each chosen material.
  material_bits: vec2u,
  // The words of a coarse node.
  channels: u32,
  // The length of a column of particle data.
  rows: u32,
  // What the buffers hold. The table has 2^table_bits slots, and spare ones after those.
  table_bits: u32,
  blocks: u32,
  vertices: u32,
  indices: u32,
}

struct BlurPass {
  // From 8 nodes before the middle to 15 after it.
  taps: array<vec4f, 6>,
  // The nodes that it reads each way: 4 or 8.
  reach: u32,
  axis: u32,
  // What the source holds: one of `BLUR_SOURCES` on the host.
  source: u32,
  // 1 for the last of its round.
  ends: u32,
}

// Which of a particle's numbers a buffer of the vertices takes.
struct VertexAttribute {
  first: u32,
  width: u32,
  // Unless it is 0, they are a colour, which is raised to this power.
  gamma: f32,
}

// What the last build needed, whether or not it fitted.
struct MeshCounters {
  blocks: u32,
  vertices: u32,
  indices: u32,
  out_of_reach: atomic<u32>,
  // 1 if a block found no place in the table, so that `blocks` is too low.
  table_full: atomic<u32>,
  // Builds so far that did not fit.
  full: u32,
}

struct MeshBlock {
  // Its first node.
  origin: vec3i,
  // How many pieces of colliders are near. If `near` cannot hold them, all pieces are tested.
  near_count: u32,
  // The blocks around it, and itself in the middle.
  neighbours: array<u32, 27>,
  near: array<u32, 33>,
}

// Heads the blocks. What does not fit is zero here, so that later stages change nothing.
struct MeshHead {
  blocks: u32,
  @size(12) vertices: u32,
}
