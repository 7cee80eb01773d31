// The grid update (Hu et al. 2018, section 4): v_i = (m v)_i / m_i + Δt g, and then the force fields.
// To save a dispatch, the first workgroups also advance the clock and the colliders.
import constants::BLOCK_NODES;
import package::mpm::bindings::{blocks, frame, nodes};
import package::mpm::colliders::motion::advance_world;
import package::mpm::forces::apply_forces;
import package::mpm::grid::blocks::{CORNERS, node_position};
import package::mpm::tiles::reduce::{add_tiles, find_cover};
import package::mpm::tiles::retry::halt_on_overflow;

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  if blocks.head.ready != 0 {
    advance_world(group.x * BLOCK_NODES + node, groups.x * BLOCK_NODES);
    if group.x == 0 && node == BLOCK_NODES - 1 {
      halt_on_overflow();
    }
  }
  // The first workgroup has the colliders to move, so it is the last to be given a block.
  for (var block = select(group.x, groups.x, group.x == 0) - 1; block < blocks.head.count; block += groups.x) {
    if node < CORNERS {
      find_cover(block, node);
    }
    workgroupBarrier();
    let total = add_tiles(node);
    let fallen = total.momentum / total.mass + frame.dt * frame.gravity;
    let forced = apply_forces(fallen, node_position(blocks.items[block].key, node));
    let velocity = select(vec3f(0), forced, total.mass > 0);
    nodes[block * BLOCK_NODES + node] = vec4f(velocity, total.fill);
    workgroupBarrier();
  }
}
