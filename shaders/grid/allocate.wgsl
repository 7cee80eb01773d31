import constants::{MATERIALS, TILE_PARTICLES};
import package::grid::blocks::{corner_offset, pack_key};
import package::grid::columns::capacity;
import package::grid::table::{buckets, census, keys, slot_tiles, tiles, touch};

fn offset(bucket: u32) -> u32 {
  return atomicLoad(&buckets[bucket]);
}

fn tiles_for(bucket: u32) -> u32 {
  return (offset(bucket + 1) - offset(bucket) + TILE_PARTICLES - 1) / TILE_PARTICLES;
}

// A block's tiles lie together in order of material, so that the grid adds them up in the same order every time.
fn allocate(slot: u32) {
  var count = 0u;
  for (var material = 0u; material < MATERIALS; material++) {
    count += tiles_for(slot * MATERIALS + material);
  }
  var tile = atomicAdd(&census.tiles, count);
  if tile + count > capacity.tiles {
    atomicStore(&census.full, 1);
    return;
  }
  slot_tiles[slot] = vec2u(tile, count);
  for (var material = 0u; material < MATERIALS; material++) {
    let bucket = slot * MATERIALS + material;
    let end = offset(bucket + 1);
    let group_first = tile;
    for (var first = offset(bucket); first < end; first += TILE_PARTICLES) {
      let item = &tiles.items[tile];
      (*item).key = atomicLoad(&keys[slot]);
      (*item).material = material;
      (*item).first = first;
      (*item).count = min(end - first, TILE_PARTICLES);
      (*item).group_first = group_first;
      (*item).group_tiles = tiles_for(bucket);
      (*item).group_particles = end - offset(bucket);
      tile++;
    }
  }
}

// Gives a block that holds particles its tiles, and touches the other blocks that those cover.
fn allocate_corner(slot: u32, corner: u32) {
  let occupied = offset(slot * MATERIALS) != offset((slot + 1) * MATERIALS);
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
