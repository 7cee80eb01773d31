import constants::MATERIALS;
import package::grid::blocks::{corner_offset, pack_key};
import package::grid::grades::{grade_of, tiles_for};
import package::grid::table::{census, offsets, slots, touch};

// Whether any slot from `first` up to `end` has particles.
fn any_occupied(first: u32, end: u32) -> bool {
  return offsets[first * MATERIALS] != offsets[end * MATERIALS];
}

fn is_occupied(slot: u32) -> bool {
  return any_occupied(slot, slot + 1);
}

fn particles_in(slot: u32, material: u32) -> u32 {
  return offsets[slot * MATERIALS + material + 1] - offsets[slot * MATERIALS + material];
}

fn tiles_in(slot: u32) -> u32 {
  var count = 0u;
  for (var material = 0u; material < MATERIALS; material++) {
    count += tiles_for(particles_in(slot, material));
  }
  return count;
}

// Draws a block's place among the tiles of its grade.
fn allocate(slot: u32) {
  var most = 0u;
  for (var material = 0u; material < MATERIALS; material++) {
    most = max(most, particles_in(slot, material));
  }
  let grade = grade_of(most);
  slots[slot].grade = grade;
  slots[slot].drawn = atomicAdd(&census.graded[grade], tiles_in(slot));
}

// Gives a block that holds particles its tiles, and touches the other blocks that those cover.
fn allocate_corner(slot: u32, corner: u32) {
  if !is_occupied(slot) {
    return;
  }
  if corner == 0 {
    allocate(slot);
    slots[slot].covered[0] = slot;
  } else {
    slots[slot].covered[corner] = touch(atomicLoad(&slots[slot].owner) - 1 + pack_key(corner_offset(corner)));
  }
}
