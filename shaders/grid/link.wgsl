import constants::MATERIALS;
import package::grid::allocate::{describe_tiles, tiles_of};
import package::grid::blocks::{CORNERS, corner_offset, pack_key};
import package::grid::columns::capacity;
import package::grid::grades::GRADES;
import package::grid::layout::ListHead;
import package::grid::table::{NONE, THREADS, blocks, buckets, census, find, is_full, tiles};

// One thread of each workgroup reads the counts. If all did, they would queue at one line of memory.
var<workgroup> blocks_head: ListHead;

// With the ends of the tiles' grades. Empty and not ready if the table is full.
fn read_counts() -> ListHead {
  var head = ListHead(atomicLoad(&census.blocks), 1, array<u32, GRADES>());
  var total = 0u;
  for (var grade = 0u; grade < GRADES; grade++) {
    total += atomicLoad(&census.graded[grade]);
    head.grade_ends[grade] = total;
  }
  if is_full() || total > capacity.tiles {
    return ListHead();
  }
  return head;
}

fn publish(head: ListHead) {
  blocks.head = head;
  tiles.head = ListHead(head.grade_ends[GRADES - 1], head.ready, head.grade_ends);
  if head.ready == 0 {
    census.failures += 1 - census.halted;
    census.stalled++;
  } else {
    census.tiles = tiles.head.count;
    census.earlier_rows = census.rows;
    // The run ends by writing the particles home in block order, without the retired ones.
    census.rows = buckets[capacity.table * MATERIALS];
    census.stalled = 0;
  }
}

// Tells each block of nodes which tiles cover it, and each tile which blocks it covers.
@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) thread: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  if local == 0 {
    blocks_head = read_counts();
  }
  let head = workgroupUniformLoad(&blocks_head);
  if thread.x == 0 {
    publish(head);
  }
  for (var index = thread.x; index < head.count * CORNERS; index += groups.x * THREADS) {
    let block = index / CORNERS;
    let corner = index % CORNERS;
    let slot = find(blocks.items[block].key - pack_key(corner_offset(corner)));
    var range = vec2u(0);
    if slot != NONE {
      range = tiles_of(slot, head.grade_ends);
      if corner == 0 {
        describe_tiles(slot, blocks.items[block].key, range.x);
      }
    }
    blocks.items[block].first_tile[corner] = range.x;
    blocks.items[block].tile_count[corner] = range.y;
    for (var tile = range.x; tile < range.x + range.y; tile++) {
      tiles.items[tile].blocks[corner] = block;
    }
  }
}
