import constants::TILE_PARTICLES;

// Tiles are listed by size class: by the most particles that their block has of one material. The fullest come first, so
// that a dispatch does not end by waiting for one.
const SIZE_CLASSES = 5u;
// Those that sleep come last, whatever their size.
const SLEEPING_CLASS = SIZE_CLASSES;
// From this size class on tiles are small, and several share a workgroup.
const FIRST_SMALL_CLASS = 2u;
const MOST_IN_SMALL_TILE = 64u;

// The most particles in a tile of any size class but the first.
fn most_in_class(size_class: u32) -> u32 {
  return select((MOST_IN_SMALL_TILE << FIRST_SMALL_CLASS) >> size_class, 256u, size_class < FIRST_SMALL_CLASS);
}

fn size_class_of(particles: u32) -> u32 {
  var size_class = 0u;
  for (var next = 1u; next < SIZE_CLASSES; next++) {
    size_class += u32(particles <= most_in_class(next));
  }
  return size_class;
}

// How many tiles share out the particles of one material in one block.
fn tiles_for(particles: u32) -> u32 {
  return (particles + TILE_PARTICLES - 1) / TILE_PARTICLES;
}
