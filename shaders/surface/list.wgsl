// Lists the table's blocks, each with its neighbours, if they all fit.
import constants::{SIDE, THREADS};
import package::surface::blocks::{AROUND, around_offset, blocks, mesher};
import package::surface::table::{counters, find_block, place_with, ranks, table};

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let slots = arrayLength(&table);
  let count = ranks[slots - 1];
  let fits = count <= mesher.blocks && atomicLoad(&counters.table_full) == 0;
  if thread.x == 0 {
    counters.blocks = count;
    blocks.head.blocks = select(0, count, fits);
  }
  for (var slot = thread.x; fits && slot < slots; slot += groups.x * THREADS) {
    if table[slot] == 0 {
      continue;
    }
    let place = place_with(table[slot]);
    blocks.items[ranks[slot]].origin = place * i32(SIDE);
    for (var each = 0u; each < AROUND; each++) {
      blocks.items[ranks[slot]].neighbours[each + (27 - AROUND) / 2] = find_block(place + around_offset(each));
    }
  }
}
