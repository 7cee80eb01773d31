import constants::{BLOCK_NODES, FIELDS, MIDDLE_CELL, NODE_LAYERS, NONE, PIN_MARGIN};
import package::mpm::bindings::{blocks, nodes};
import package::mpm::colliders::geometry::{arm_to, collider_velocity};
import package::mpm::grid::blocks::{first_node, node_position};
import package::mpm::regions::region::{in_piece, region_pieces};

// The incompressible solver's second layer is the shift.
@if(PROJECTION) const MOVING_LAYERS = NODE_LAYERS;
@else const MOVING_LAYERS = FIELDS;

// The velocity of the first pin that has a node, and 1; or zeros.
fn pin_at(point: vec3f) -> vec4f {
  for (var piece = 0u; piece < arrayLength(&region_pieces); piece++) {
    if in_piece(piece, point, PIN_MARGIN) {
      let carrier = region_pieces[piece].carrier;
      if carrier == NONE {
        return vec4f(0, 0, 0, 1);
      }
      return vec4f(collider_velocity(carrier, arm_to(carrier, vec3u(MIDDLE_CELL), point)), 1);
    }
  }
  return vec4f(0);
}

// Gives the nodes in pinned regions their pins' velocities.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    let pin = pin_at(node_position(blocks.items[block].key, node));
    if pin.w > 0 {
      for (var layer = 0u; layer < MOVING_LAYERS; layer++) {
        let at = first_node(block, layer) + node;
        nodes[at] = vec4f(select(vec3f(0), pin.xyz, layer < FIELDS), nodes[at].w);
      }
      // Crowding would shift particles too.
      @if(PROJECTION) { nodes[first_node(block, 0) + node].w = min(nodes[first_node(block, 0) + node].w, 1); }
    }
  }
}
