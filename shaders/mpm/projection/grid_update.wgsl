// The grid update: v_i = (m v)_i / m_i + Δt g, and then the force fields. To save a dispatch, the first threads also give
// the colliders their velocities for the step.
import constants::{BLOCK_NODES, BLOCK_SIDE};
import package::mpm::averaging::sums::{CORE_SIDE, CORE_START, core_sum, core_units};
import package::mpm::bindings::{blocks, frame, materials, nodes, tiles};
import package::mpm::forces::forced_and_resistance;
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_in_block, node_position};
import package::mpm::projection::cells::{NODE_VALUES, VELOCITY, cell_entry, cells, node_entry};
import package::mpm::projection::motion::{steer_collider, step_gravity};

fn update_node(node: u32) {
  let block = &blocks.items[node / BLOCK_NODES];
  var momentum = vec3f(0);
  // Σ w times the density, the viscosity, the pressure and 1.
  var values = vec4f(0);
  for (var corner = 0u; corner < CORNERS; corner++) {
    let place = corner_offset(corner) * BLOCK_SIDE + node_in_block(node % BLOCK_NODES) - CORE_START;
    // Before the core's first node, a place wraps around.
    if any(place >= vec3u(CORE_SIDE)) {
      continue;
    }
    for (var index = 0u; index < (*block).tile_count[corner]; index++) {
      let tile = (*block).first_tile[corner] + index;
      if tiles.items[tile].group_first == tile {
        let sum = core_sum(tile, core_units(tile), place);
        let material = &materials[tiles.items[tile].material];
        let mass = (*material).density * sum.weight;
        momentum += (*material).density * sum.values.xyz;
        values += vec4f(mass, mass * (*material).diffusivity, sum.values.w, sum.weight);
      }
    }
  }
  let fallen = momentum / values.x + frame.dt * step_gravity();
  let forced = forced_and_resistance(fallen, node_position((*block).key, node % BLOCK_NODES));
  nodes[node_entry(node, VELOCITY)] = select(vec4f(0), vec4f(forced.xyz, frame.particle_fill * values.w), values.w > 0);
  // A drag must resist the pressure as it does gravity, so the node counts as that much denser.
  values.x *= forced.w;
  cells[cell_entry(node, NODE_VALUES)] = select(vec4f(0), values / values.w, values.w > 0);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let threads = groups.x * BLOCK_NODES;
  if blocks.head.ready == 0 {
    return;
  }
  for (var collider = thread.x; collider < frame.collider_count; collider += threads) {
    steer_collider(collider);
  }
  for (var node = thread.x; node < blocks.head.count * BLOCK_NODES; node += threads) {
    update_node(node);
  }
}
