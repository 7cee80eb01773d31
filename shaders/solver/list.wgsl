import package::grid::allocate::is_occupied;
import package::grid::blocks::CORNERS;
import package::grid::columns::capacity;
import package::grid::link::{GradeEnds, describe_tiles, link_corner, publish, read_grade_ends, span_of};
import package::grid::table::{FREE, THREADS, slots};
import package::solver::bindings::world;
import package::solver::cull::cull;

// One thread of each workgroup reads the counts. If all did, they would queue at one line of memory.
var<workgroup> shared_ends: GradeEnds;

fn list_slot(slot: u32, grade_ends: GradeEnds) {
  let owner = atomicLoad(&slots[slot].owner);
  if owner == FREE {
    return;
  }
  atomicStore(&slots[slot].owner, FREE);
  if is_occupied(slot) {
    let span = span_of(slot, grade_ends);
    describe_tiles(slot, owner - 1, span);
    cull(owner - 1, span);
  }
}

// Ends a binning: lists the tiles, with their blocks and the walls near them, and frees the table for the next. No part
// needs another, so they share a dispatch.
@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) thread: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  if local == 0 {
    shared_ends = read_grade_ends();
  }
  let grade_ends = workgroupUniformLoad(&shared_ends);
  if thread.x == 0 {
    publish(grade_ends);
    world.clock.run_substeps = 0;
  }
  // A thread for each slot, and then one for each corner of each.
  for (var index = thread.x; index < capacity.table * (1 + CORNERS); index += groups.x * THREADS) {
    if index < capacity.table {
      list_slot(index, grade_ends);
      continue;
    }
    let slot = (index - capacity.table) / CORNERS;
    if is_occupied(slot) {
      link_corner(slot, (index - capacity.table) % CORNERS, span_of(slot, grade_ends));
    }
  }
}
