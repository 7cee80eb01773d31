// Links the blocks that share their nodes' places. All lie on one chain of the table, since the block's key alone starts it.
// It also clears the marks for the next binning.
import constants::{MARKS, NONE, THREADS};
import package::mpm::grid::table::{FREE, blocks, first_slot, grid_counters, is_full, next_slot, slots};
import package::mpm::multifield::marks::marks;

fn link_siblings(block: u32) {
  let key = blocks.items[block].key;
  let own = blocks.items[block].field_key + 1;
  // Each is a field's word in the table, and its block.
  var first = vec2u(0, NONE);
  var next = vec2u(0, NONE);
  // A slot's words are read with no branch, so that they wait for memory together.
  var owner = NONE;
  for (var slot = first_slot(key); owner != FREE; slot = next_slot(slot, key)) {
    owner = atomicLoad(&slots[slot].owner);
    let found = vec2u(atomicLoad(&slots[slot].field), slots[slot].block) * u32(owner == key + 1);
    first = select(first, found, found.x > first.x);
    next = select(next, found, found.x > next.x && found.x < own);
  }
  blocks.items[block].first_sibling = first.y;
  blocks.items[block].next_sibling = next.y;
  if first.y == block && next.y != NONE {
    blocks.items[atomicAdd(&grid_counters.divided_count, 1)].divided_first = block;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  // A table that is not full has free slots, so every chain ends.
  let count = select(atomicLoad(&grid_counters.blocks), 0, is_full());
  for (var block = thread.x; block < count; block += groups.x * THREADS) {
    link_siblings(block);
  }
  for (var word = thread.x; word < MARKS / 4; word += groups.x * THREADS) {
    atomicStore(&marks[word], 0);
  }
}
