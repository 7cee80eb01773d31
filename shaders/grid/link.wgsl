import constants::MATERIALS;
import package::grid::blocks::{CORNERS, corner_offset, pack_key};
import package::grid::columns::capacity;
import package::grid::layout::ListHead;
import package::grid::table::{NONE, THREADS, blocks, buckets, census, find, is_full, slot_tiles, tiles};

fn publish(full: bool) {
  if full {
    tiles.head = ListHead(0, 0);
    blocks.head = ListHead(0, 0);
    census.failures += 1 - census.halted;
    census.stalled++;
  } else {
    tiles.head = ListHead(atomicLoad(&census.tiles), 1);
    blocks.head = ListHead(atomicLoad(&census.blocks), 1);
    census.earlier_rows = census.rows;
    // The run ends by writing the particles home in block order, without the retired ones.
    census.rows = atomicLoad(&buckets[capacity.table * MATERIALS]);
    census.stalled = 0;
  }
}

// Tells each block of nodes which tiles cover it, and each tile which blocks it covers.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let full = is_full();
  if thread.x == 0 {
    publish(full);
  }
  let count = select(atomicLoad(&census.blocks), 0, full);
  for (var index = thread.x; index < count * CORNERS; index += groups.x * THREADS) {
    let block = index / CORNERS;
    let corner = index % CORNERS;
    let slot = find(blocks.items[block].key - pack_key(corner_offset(corner)));
    var range = vec2u(0);
    if slot != NONE {
      range = slot_tiles[slot];
    }
    blocks.items[block].first_tile[corner] = range.x;
    blocks.items[block].tile_count[corner] = range.y;
    for (var tile = range.x; tile < range.x + range.y; tile++) {
      tiles.items[tile].blocks[corner] = block;
    }
  }
}
