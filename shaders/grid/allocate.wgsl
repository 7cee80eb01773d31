import constants::{MATERIALS, TILE_PARTICLES};
import package::grid::blocks::{corner_offset, pack_key};
import package::grid::grades::{GRADES, grade_of, tiles_for};
import package::grid::table::{buckets, census, keys, slot_tiles, tiles, touch};

// In the second word of `slot_tiles`, the grade lies under the count.
const GRADE_BITS = 3u;

// Draws a block's place among the tiles of its grade.
fn allocate(slot: u32) {
  var count = 0u;
  var most = 0u;
  for (var material = 0u; material < MATERIALS; material++) {
    let particles = buckets[slot * MATERIALS + material + 1] - buckets[slot * MATERIALS + material];
    count += tiles_for(particles);
    most = max(most, particles);
  }
  let grade = grade_of(most);
  slot_tiles[slot] = vec2u(atomicAdd(&census.graded[grade], count), (count << GRADE_BITS) | grade);
}

// Gives a block that holds particles its tiles, and touches the other blocks that those cover.
fn allocate_corner(slot: u32, corner: u32) {
  let occupied = buckets[slot * MATERIALS] != buckets[(slot + 1) * MATERIALS];
  if corner != 0 {
    if occupied {
      touch(atomicLoad(&keys[slot]) + pack_key(corner_offset(corner)));
    }
  } else if occupied {
    allocate(slot);
  } else {
    slot_tiles[slot] = vec2u(0);
  }
}

// A block's first tile, and how many it has, once every block has drawn its place.
fn tiles_of(slot: u32, grade_ends: array<u32, GRADES>) -> vec2u {
  let drawn = slot_tiles[slot];
  var before = 0u;
  for (var grade = 1u; grade < GRADES; grade++) {
    before = select(before, grade_ends[grade - 1], drawn.y % (1u << GRADE_BITS) == grade);
  }
  return vec2u(before + drawn.x, drawn.y >> GRADE_BITS);
}

// A block's tiles lie together in order of material, so that the grid adds them up in the same order every time.
fn describe_tiles(slot: u32, key: u32, first_tile: u32) {
  var tile = first_tile;
  for (var material = 0u; material < MATERIALS; material++) {
    let start = buckets[slot * MATERIALS + material];
    let end = buckets[slot * MATERIALS + material + 1];
    let group_first = tile;
    for (var first = start; first < end; first += TILE_PARTICLES) {
      let item = &tiles.items[tile];
      (*item).key = key;
      (*item).material = material;
      (*item).first = first;
      (*item).count = min(end - first, TILE_PARTICLES);
      (*item).group_first = group_first;
      (*item).group_particles = end - start;
      tile++;
    }
  }
}
