// Links each block to the blocks around it, while the binning's table still holds them.
import constants::{NONE, THREADS};
import package::mpm::grid::blocks::{NEIGHBOURS, listed_key, neighbour_offset, pack_key};
import package::mpm::grid::table::{FREE, blocks, first_slot, grid_counters, is_full, next_slot, slots};

@group(0) @binding(30) var<storage, read_write> neighbours: array<u32>;

fn find_block(key: u32) -> u32 {
  // A table that is not full has free slots, so every chain ends.
  for (var slot = first_slot(key); atomicLoad(&slots[slot].owner) != FREE; slot = next_slot(slot, key)) {
    if atomicLoad(&slots[slot].owner) == key + 1 {
      return slots[slot].block;
    }
  }
  return NONE;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = select(atomicLoad(&grid_counters.blocks), 0, is_full());
  for (var link = thread.x; link < count * NEIGHBOURS; link += groups.x * THREADS) {
    let at = link % NEIGHBOURS;
    let key = blocks.items[link / NEIGHBOURS].key + pack_key(neighbour_offset(at)) - pack_key(vec3u(1));
    neighbours[link] = find_block(listed_key(key));
  }
}
