// Sleepers hold the nodes that they cover still, which bears whatever is awake beside them.
import constants::{BLOCK_SIDE, DIM, TILE_SLACK};
import package::mpm::bindings::blocks;
import package::mpm::grid::blocks::{CORNERS, SLEEPING_COVER, corner_offset, node_in_block};
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

fn any_asleep() -> bool {
  return blocks.head.class_ends[SLEEPING_CLASS] > blocks.head.class_ends[SLEEPING_CLASS - 1];
}

// Whether no particle that is awake reads a block's nodes.
fn is_unread(block: u32) -> bool {
  if !any_asleep() {
    return false;
  }
  var awake = 0u;
  for (var corner = 0u; corner < CORNERS; corner++) {
    awake += blocks.items[block].tile_count[corner];
  }
  return awake == 0;
}

fn is_held(block: u32, node: u32) -> bool {
  if !any_asleep() {
    return false;
  }
  var held = false;
  for (var corner = 0u; corner < CORNERS; corner++) {
    // A node before the first wraps around, and so is past the last.
    let covered = corner_offset(corner) * BLOCK_SIDE + node_in_block(node) - TILE_SLACK * vec3u(1, 1, DIM - 2);
    let sleeps = (blocks.items[block].tile_count[corner] == 0) & (blocks.items[block].first_tile[corner] == SLEEPING_COVER);
    held |= sleeps & all(covered < vec3u(2 * (BLOCK_SIDE - TILE_SLACK)));
  }
  return held;
}
