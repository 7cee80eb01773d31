// The pressure projection (Chorin 1968), with the compact Laplacian, so that it is only approximate on collocated nodes:
//   Σ w (x − x_nb) / (ρ θ) + ε (x − x_old) / ρ = −div(w u) + u_collider · ∇w,    for the impulse x = p Δt / Δx.
// It starts from the pressure that the particles remember. The volume correction shares its matrix, and starts from zero.
// This kernel sets up the system.
import constants::{BLOCK_NODES, COMPLIANCE, DIM, LIQUID};
import package::math::lanes::with_lane;
import package::mpm::bindings::blocks;
import package::mpm::projection::cells::{CENTER, CONDUCTANCES, cell_at, cell_layer, is_beside_liquid, levels, unit};
import package::mpm::projection::matrix::{GIVEN, Row, cycle, cycle_entry};
import package::mpm::projection::solve::begin_solve;

var<workgroup> needed: bool;

fn pressure_row(cell: u32, center: vec4f) -> Row {
  let own = cell_layer(cell, CONDUCTANCES);
  var row = Row();
  if own.w != LIQUID {
    return row;
  }
  for (var axis = 0u; axis < DIM; axis++) {
    let before = cell_layer(cell_at(cell, -unit(axis)), CONDUCTANCES);
    let after = cell_layer(cell_at(cell, unit(axis)), CONDUCTANCES);
    row.low = with_lane(row.low, axis, select(0, own[axis], before.w == LIQUID));
    row.high = with_lane(row.high, axis, select(0, after[axis], after.w == LIQUID));
    row.held += (own[axis] - row.low[axis]) + (after[axis] - row.high[axis]);
  }
  row.mass = COMPLIANCE * center.w / center.y;
  return row;
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    let cell = block * BLOCK_NODES + thread;
    if thread == 0 {
      needed = is_beside_liquid(cell);
      levels.items[block].wet = 0;
    }
    if !workgroupUniformLoad(&needed) {
      continue;
    }
    let center = cell_layer(cell, CENTER);
    let row = pressure_row(cell, center);
    let guess = vec4f(select(0, center.z, row.mass > 0), 0, 0, 0);
    begin_solve(cell, row, cycle[cycle_entry(cell, GIVEN)] + row.mass * guess, guess, f32(row.mass > 0) * center.w * center.y);
  }
}
