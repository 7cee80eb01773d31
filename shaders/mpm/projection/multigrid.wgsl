// One V-cycle, as the preconditioner of conjugate gradients (McAdams, Sifakis and Teran 2010). The smoother is red-black
// Gauss-Seidel inside each block with its neighbours frozen, so that a level takes one dispatch each way. It runs
// backwards on the way up, which keeps the cycle symmetric. The way down starts by ending the last iteration.
import constants::{BLOCK_NODES, BLOCK_SIDE, DIM, NONE, SMOOTHER_DAMPING, SMOOTHER_SWEEPS};
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_in_block, place_in_block};
import package::mpm::projection::cells::{first_block, levels, plan, unit};
import package::mpm::projection::levels::coordinates_of;
import package::mpm::projection::matrix::{
  CYCLED, GIVEN, Row, SMOOTHED, coupled, cycle, cycle_entry, first_child, row_of, times
};
import package::mpm::projection::solve::{advance_solution, solver};

var<workgroup> changes: array<vec4f, BLOCK_NODES>;

// Every thread calls it. Gives the change to the solution.
fn smoothed(row: Row, residual: vec4f, thread: u32, first_colour: u32) -> vec4f {
  const STRIDES = vec3u(1, BLOCK_SIDE, BLOCK_SIDE * BLOCK_SIDE);
  let place = node_in_block(thread);
  let low = select(vec3f(0), row.low, place > vec3u(0));
  let high = select(vec3f(0), row.high, place < vec3u(BLOCK_SIDE - 1));
  let inverse = select(0, 1 / (dot(row.low + row.high, vec3f(1)) + row.held + row.mass), row.mass > 0);
  let colour = (place.x + place.y + place.z + first_colour) % 2;
  var change = select(vec4f(0), inverse * residual, colour == 0);
  workgroupBarrier();
  changes[thread] = change;
  for (var turn = 1u; turn < 2 * SMOOTHER_SWEEPS; turn++) {
    workgroupBarrier();
    if colour == turn % 2 {
      var sum = residual;
      for (var axis = 0u; axis < DIM; axis++) {
        // At the block's edge a cell reads itself, and not one that another thread is writing.
        sum += low[axis] * changes[thread - select(0, STRIDES[axis], place[axis] > 0)];
        sum += high[axis] * changes[thread + select(0, STRIDES[axis], place[axis] < BLOCK_SIDE - 1)];
      }
      change = inverse * sum;
      changes[thread] = change;
    }
  }
  return SMOOTHER_DAMPING * change;
}

// The sum of what smoothing has left of the children's residuals.
fn restricted(cell: u32) -> vec4f {
  let first = first_child(cell);
  var sum = vec4f(0);
  for (var corner = 0u; corner < CORNERS && first != NONE; corner++) {
    let child = first + place_in_block(corner_offset(corner));
    sum += cycle[cycle_entry(child, GIVEN)] - times(row_of(child), child, SMOOTHED);
  }
  return sum;
}

// With the coarser level's correction.
fn corrected(cell: u32) -> vec4f {
  let block = &levels.items[cell / BLOCK_NODES];
  var value = cycle[cycle_entry(cell, SMOOTHED)];
  if (*block).parent != NONE && plan.index + 1 < plan.levels {
    let place = (coordinates_of((*block).key) % 2 * BLOCK_SIDE + node_in_block(cell % BLOCK_NODES)) / 2;
    value += cycle[cycle_entry((*block).parent * BLOCK_NODES + place_in_block(place), CYCLED)];
  }
  return value;
}

fn descend(cell: u32, thread: u32) {
  @if(FINEST) let given = advance_solution(cell);
  @else let given = restricted(cell);
  cycle[cycle_entry(cell, GIVEN)] = given;
  if solver.progress.converged == 0 {
    cycle[cycle_entry(cell, SMOOTHED)] = smoothed(row_of(cell), given, thread, 0);
  }
}

fn ascend(cell: u32, thread: u32) {
  let row = row_of(cell);
  let own = select(vec4f(0), corrected(cell), row.mass > 0);
  var residual = cycle[cycle_entry(cell, GIVEN)] - (row.held + row.mass) * own;
  for (var axis = 0u; axis < DIM; axis++) {
    residual -= row.low[axis] * (own - corrected(coupled(cell, -unit(axis), row.low[axis])));
    residual -= row.high[axis] * (own - corrected(coupled(cell, unit(axis), row.high[axis])));
  }
  cycle[cycle_entry(cell, CYCLED)] = own + smoothed(row, residual, thread, 1);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(FINEST) let spare = solver.progress.finished != 0;
  @else let spare = solver.progress.converged != 0;
  let first = first_block(plan.index);
  for (var block = first + group.x; block < first + levels.counts[plan.index] && !spare; block += groups.x) {
    let cell = block * BLOCK_NODES + thread;
    if levels.items[block].wet != 0 {
      @if(ASCENDS) { ascend(cell, thread); }
      @else { descend(cell, thread); }
    } else if solver.progress.clears != 0 {
      // The first guess may have had a wall's velocity here.
      @if(FINEST) { cycle[cycle_entry(cell, CYCLED)] = vec4f(0); }
    }
  }
}
