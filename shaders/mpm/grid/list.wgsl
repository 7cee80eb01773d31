import constants::THREADS;
import package::mpm::colliders::broad_phase::broad_phase;
import package::mpm::columns::capacity;
import package::mpm::grid::allocate::{any_occupied, is_occupied};
import package::mpm::grid::blocks::CORNERS;
import package::mpm::grid::link::{ClassEnds, Span, describe_tiles, link_corner, publish, read_class_ends, span_of};
import package::mpm::grid::table::{FREE, free_slot, slots};

const SLOTS_EACH = THREADS / CORNERS;

// One thread of each workgroup reads the counts. If all did, they would queue at one line of memory.
var<workgroup> shared_ends: ClassEnds;

fn list_corner(slot: u32, local: u32, class_ends: ClassEnds) {
  let corner = local % CORNERS;
  var owner = FREE;
  if slot < capacity.table {
    owner = atomicLoad(&slots[slot].owner);
  }
  var span = Span();
  if owner != FREE && is_occupied(slot) {
    span = span_of(slot, class_ends);
    link_corner(slot, corner, span);
  }
  broad_phase(local, owner - 1, span);
  // The other corners must have read the owner first.
  storageBarrier();
  if owner != FREE && corner == 0 {
    describe_tiles(slot, owner - 1, span);
    free_slot(slot);
  }
}

// Ends a binning: lists the tiles, with their blocks and the colliders near them, and frees the table for the next.
// A thread takes one corner of a slot.
@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  if local == 0 {
    shared_ends = read_class_ends();
  }
  let class_ends = workgroupUniformLoad(&shared_ends);
  if group.x == 0 && local == 0 {
    publish(class_ends);
  }
  for (var first = group.x * SLOTS_EACH; first < capacity.table; first += groups.x * SLOTS_EACH) {
    let end = min(first + SLOTS_EACH, capacity.table);
    // Much of a table holds no particles, and a software driver is slow to pass a barrier.
    if any_occupied(first, end) {
      list_corner(first + local / CORNERS, local, class_ends);
    } else if first + local < end {
      free_slot(first + local);
    }
  }
}
