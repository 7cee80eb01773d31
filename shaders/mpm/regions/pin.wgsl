import constants::{BLOCK_NODES, FIELDS, PIN_MARGIN};
import package::mpm::bindings::{blocks, nodes};
import package::mpm::grid::blocks::{first_node, node_position};
import package::mpm::regions::region::{in_piece, region_pieces};

// Stops the nodes in pinned regions.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  let count = arrayLength(&region_pieces);
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    for (var piece = 0u; piece < count; piece++) {
      if in_piece(piece, node_position(blocks.items[block].key, node), PIN_MARGIN) {
        for (var field = 0u; field < FIELDS; field++) {
          let at = first_node(block, field) + node;
          nodes[at] = vec4f(0, 0, 0, nodes[at].w);
        }
      }
    }
  }
}
