import package::grid::allocate::{any_occupied, is_occupied};
import package::grid::blocks::CORNERS;
import package::grid::columns::capacity;
import package::grid::link::{GradeEnds, Span, describe_tiles, link_corner, publish, read_grade_ends, span_of};
import package::grid::table::{FREE, THREADS, slots};
import package::solver::bindings::world;
import package::solver::cull::cull;

const SLOTS_EACH = THREADS / CORNERS;

// One thread of each workgroup reads the counts. If all did, they would queue at one line of memory.
var<workgroup> shared_ends: GradeEnds;

fn list_corner(slot: u32, local: u32, grade_ends: GradeEnds) {
  let corner = local % CORNERS;
  var owner = FREE;
  if slot < capacity.table {
    owner = atomicLoad(&slots[slot].owner);
  }
  var span = Span();
  if owner != FREE && is_occupied(slot) {
    span = span_of(slot, grade_ends);
    link_corner(slot, corner, span);
  }
  cull(local, owner - 1, span);
  // The other corners must have read the owner first.
  storageBarrier();
  if owner != FREE && corner == 0 {
    describe_tiles(slot, owner - 1, span);
    atomicStore(&slots[slot].owner, FREE);
  }
}

// Ends a binning: lists the tiles, with their blocks and the walls near them, and frees the table for the next. A thread
// takes one corner of a slot.
@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  if local == 0 {
    shared_ends = read_grade_ends();
  }
  let grade_ends = workgroupUniformLoad(&shared_ends);
  if group.x == 0 && local == 0 {
    publish(grade_ends);
    world.clock.run_substeps = 0;
  }
  for (var first = group.x * SLOTS_EACH; first < capacity.table; first += groups.x * SLOTS_EACH) {
    let end = min(first + SLOTS_EACH, capacity.table);
    // Much of a table holds no particles, and a software driver is slow to pass a barrier.
    if any_occupied(first, end) {
      list_corner(first + local / CORNERS, local, grade_ends);
    } else if first + local < end {
      atomicStore(&slots[first + local].owner, FREE);
    }
  }
}
