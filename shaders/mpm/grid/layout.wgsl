struct Capacity {
  // Also the length of a column of particle data.
  particles: u32,
  // The most particles at one time.
  room: u32,
  tiles: u32,
  blocks: u32,
  // A power of two.
  table: u32,
}

struct GridCounters {
  // Rows of particle data in use, retired particles among them.
  rows: u32,
  // Zero between binnings. The table is full once it passes the capacity.
  blocks: atomic<u32>,
  // Binnings that found the table full: in all, and since the last one that did not.
  failures: u32,
  stalled: u32,
  // 1 once a binning interval has been halted. Later ones stall too, until the host has put `earlier_rows` back.
  halted: u32,
  earlier_rows: u32,
  // 1 if binnings stall for the host to raise the speed bound.
  warned: u32,
  // The frame's candidate, and its binnings so far.
  chosen: u32,
  interval: u32,
  // Of default stiffness, and the share of strain that is left after this frame's change of it.
  level: u32,
  relief: f32,
  // 1 while the particles hold the incompressible solver's pressures.
  projected: u32,
  // The bits of the greatest squared speed, the least position with its bits flipped, the greatest, and the sleepers.
  survey: array<atomic<u32>, 8>,
  // A bit for each material that must be awake everywhere.
  stirred: array<atomic<u32>, 2>,
  // Particles that have been awake, in each binning interval since the rows were last put in block order.
  unsorted: atomic<u32>,
  // How many places have a block for each of several velocity fields. Zero between binnings.
  divided_count: atomic<u32>,
  // The tiles of each size class.
  class_tiles: array<atomic<u32>, 6>,
  // That of the origin which the particles' positions count from, and that which they will once the survey has run.
  origin_shift: vec3f,
  next_origin_shift: vec3f,
}

// A place in the hash table.
struct Slot {
  // One more than a block's key, or zero while it is free, as it is between binnings.
  owner: atomic<u32>,
  // If a node can have several velocity fields: likewise, one more than the key of this one.
  field: atomic<u32>,
  // Where that block is in the list.
  block: u32,
  // Why it is awake, in bits. Zero between binnings.
  unrest: atomic<u32>,
  // The rest is only for a block that holds particles: its size class, its place among the tiles of that class,
  size_class: u32,
  rank: u32,
  // and the slots of the blocks that its tiles cover, by corner.
  covered: array<u32, 8>,
}

// Particles of one material in one block. A crowded block has several tiles of it.
struct Tile {
  key: u32,
  material: u32,
  first: u32,
  count: u32,
  // The first of the tiles that share the block and the material, and the particles in them all.
  group_first: u32,
  group_particles: u32,
  // How many pieces of colliders are near. If `near` cannot hold them, all pieces are tested.
  near_count: u32,
  // Not zero if a collider that is near moves.
  near_moves: u32,
  // The blocks of nodes that it covers, by corner.
  blocks: array<u32, 8>,
  near: array<u32, 32>,
}

// A block of nodes, with the tiles that cover it at each of their corners.
struct Block {
  key: u32,
  first_tile: array<u32, 8>,
  tile_count: array<u32, 8>,
  // Only if a node can have several velocity fields: see multifield/keys.wgsl.
  field_key: u32,
  first_sibling: u32,
  next_sibling: u32,
  // Not about this block: item i holds the first sibling at the i-th place that has several.
  divided_first: u32,
}

// Heads a list. A full table leaves every list empty and not ready, so that the stages after it change nothing.
struct ListHead {
  // Sleeping tiles come after these.
  count: u32,
  ready: u32,
  // 1 if G2P is to leave each particle in its row.
  in_place: u32,
  // In the list of blocks: how many items have a `divided_first`.
  divided_count: u32,
  // Where each size class of tiles ends. Padded, so that a tile takes whole sectors of memory.
  @size(48) class_ends: array<u32, 6>,
}
