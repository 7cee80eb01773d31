// Free bodies are part of the pressure's operator, as J M⁻¹ Jᵀ (Batty, Bertails and Bridson 2007): a pressure pushes on
// a body, and the body's answer pushes on the liquid. Left outside the solve, a light body would shake itself apart.
// Before each product, one dispatch sums the loads and a second finds the answers.
import constants::{BLOCK_NODES, BODIES_PER_CELL};
import package::mpm::bindings::{frame, world};
import package::mpm::colliders::impulses::{SLOTS, add_entries, take_load};
import package::mpm::projection::cells::{BODIES, levels, wall_layer};
import package::mpm::projection::matrix::{CYCLED, cycle, cycle_entry};
import package::mpm::projection::motion::{hold, pivot_of, response_to};
import package::mpm::projection::openings::{TO_CENTER, arm_to_node};
import package::mpm::projection::solve::{is_needed, solver};

// From a change of momentum in a cell, in kg/m³ × m/s, to density × acceleration of one particle.
fn load_unit() -> f32 {
  return 1 / (frame.dt * frame.particle_fill);
}

fn load_bodies(cell: u32) {
  for (var slot = 0u; slot < BODIES_PER_CELL; slot++) {
    let share = wall_layer(cell, BODIES + slot);
    if share.w == 0 {
      return;
    }
    let collider = u32(share.w) - 1;
    let force = -cycle[cycle_entry(cell, CYCLED)].x * load_unit() * frame.impulse_scale * share.xyz;
    add_entries(SLOTS, collider, vec4f(force, 0), vec4f(cross(arm_to_node(collider, cell) + TO_CENTER, force), 0));
  }
}

// What the bodies' answers push into a cell.
fn push_of_bodies(cell: u32) -> f32 {
  var sum = 0.0;
  for (var slot = 0u; slot < BODIES_PER_CELL; slot++) {
    let share = wall_layer(cell, BODIES + slot);
    if share.w != 0 {
      let collider = u32(share.w) - 1;
      let response = solver.responses[collider];
      let arm = arm_to_node(collider, cell) + TO_CENTER - pivot_of(collider);
      sum += dot(share.xyz, response[0] + frame.cell_size * cross(response[1], arm));
    }
  }
  return sum;
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if !is_needed() {
    return;
  }
  @if(WRITES_SOLVER)
  if thread.x < frame.collider_count && world.colliders[thread.x].mass > 0 {
    solver.responses[thread.x] = f32(frame.settling == 0) * hold(thread.x, response_to(thread.x, take_load(thread.x)), true);
  }
  @if(!WRITES_SOLVER)
  for (var cell = thread.x; cell < levels.counts[0] * BLOCK_NODES; cell += groups.x * BLOCK_NODES) {
    if (levels.items[cell / BLOCK_NODES].wet & levels.items[cell / BLOCK_NODES].beside_collider) != 0 {
      load_bodies(cell);
    }
  }
}
