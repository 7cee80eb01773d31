import constants::MATERIAL_COUNT;
import package::mpm::grid::blocks::{corner_offset, listed_key, pack_key};
import package::mpm::grid::table::{WOKEN, activate, grid_counters, offsets, slots};
import package::mpm::tiles::size_classes::{SLEEPING_CLASS, size_class_of, tiles_for};

// Whether any slot from `first` up to `end` has particles.
fn any_occupied(first: u32, end: u32) -> bool {
  return offsets[first * MATERIAL_COUNT] != offsets[end * MATERIAL_COUNT];
}

fn is_occupied(slot: u32) -> bool {
  return any_occupied(slot, slot + 1);
}

fn particles_in(slot: u32, material: u32) -> u32 {
  return offsets[slot * MATERIAL_COUNT + material + 1] - offsets[slot * MATERIAL_COUNT + material];
}

fn tiles_in(slot: u32) -> u32 {
  var count = 0u;
  for (var material = 0u; material < MATERIAL_COUNT; material++) {
    count += tiles_for(particles_in(slot, material));
  }
  return count;
}

fn is_awake(slot: u32) -> bool {
  var awake = (atomicLoad(&slots[slot].unrest) & WOKEN) != 0;
  for (var material = 0u; material < MATERIAL_COUNT && !awake; material++) {
    let stirred = atomicLoad(&grid_counters.stirred[material / 32]) >> (material % 32);
    awake = (stirred & 1) != 0 && particles_in(slot, material) > 0;
  }
  return awake;
}

// Reserves a block's place among the tiles of its size class.
fn allocate(slot: u32) {
  var most = 0u;
  for (var material = 0u; material < MATERIAL_COUNT; material++) {
    most = max(most, particles_in(slot, material));
  }
  var size_class = size_class_of(most);
  @if(SLEEP)
  if is_awake(slot) {
    atomicAdd(&grid_counters.unsorted, offsets[(slot + 1) * MATERIAL_COUNT] - offsets[slot * MATERIAL_COUNT]);
  } else {
    size_class = SLEEPING_CLASS;
  }
  slots[slot].size_class = size_class;
  slots[slot].rank = atomicAdd(&grid_counters.class_tiles[size_class], tiles_in(slot));
}

// Gives a block that holds particles its tiles, and activates the other blocks that those cover.
fn allocate_corner(slot: u32, corner: u32) {
  if !is_occupied(slot) {
    return;
  }
  if corner == 0 {
    allocate(slot);
    slots[slot].covered[0] = slot;
  } else {
    @if(MULTIFIELD) let field_key = atomicLoad(&slots[slot].field) - 1;
    @else let field_key = 0u;
    slots[slot].covered[corner] = activate(listed_key(atomicLoad(&slots[slot].owner) - 1 + pack_key(corner_offset(corner))), field_key);
  }
}
