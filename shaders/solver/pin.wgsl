import constants::PIN_MARGIN;
import package::grid::blocks::{BLOCK_NODES, node_position};
import package::solver::bindings::{blocks, nodes};
import package::solver::zones::{in_part, zone_parts};

// Stops the nodes in pinned regions.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  let count = arrayLength(&zone_parts);
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    let at = block * BLOCK_NODES + node;
    for (var part = 0u; part < count; part++) {
      if in_part(part, node_position(blocks.items[block].key, node), PIN_MARGIN) {
        nodes[at] = vec4f(0, 0, 0, nodes[at].w);
      }
    }
  }
}
