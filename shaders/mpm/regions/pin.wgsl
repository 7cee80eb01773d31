import constants::{BLOCK_NODES, FIELDS, NODE_LAYERS, PIN_MARGIN};
import package::mpm::bindings::{blocks, nodes};
import package::mpm::grid::blocks::{first_node, node_position};
import package::mpm::regions::region::{in_piece, region_pieces};

// The incompressible solver's second layer is the shift.
@if(PROJECTION) const MOVING_LAYERS = NODE_LAYERS;
@else const MOVING_LAYERS = FIELDS;

fn is_pinned(point: vec3f) -> bool {
  var pinned = false;
  for (var piece = 0u; piece < arrayLength(&region_pieces) && !pinned; piece++) {
    pinned = in_piece(piece, point, PIN_MARGIN);
  }
  return pinned;
}

// Stops the nodes in pinned regions.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    if is_pinned(node_position(blocks.items[block].key, node)) {
      for (var layer = 0u; layer < MOVING_LAYERS; layer++) {
        let at = first_node(block, layer) + node;
        nodes[at] = vec4f(0, 0, 0, nodes[at].w);
      }
      // Crowding would shift particles too.
      @if(PROJECTION) { nodes[first_node(block, 0) + node].w = min(nodes[first_node(block, 0) + node].w, 1); }
    }
  }
}
