import constants::{BLOCK_NODES, FIELDS, MIDDLE_CELL, NODE_LAYERS, NONE, PIN_DEPTH, PIN_MARGIN};
import package::math::ticks::seconds_between;
import package::mpm::bindings::{blocks, frame, nodes, world};
import package::mpm::colliders::geometry::{arm_to, collider_velocity};
import package::mpm::grid::blocks::{first_node, node_position};
import package::mpm::multifield::couple::couple;
import package::mpm::multifield::keys::{coupling_at, first_sibling, fragment_in, is_divided, moments_at, next_sibling};
import package::mpm::multifield::normals::toward;
import package::mpm::regions::region::{in_piece, region_pieces};
import package::mpm::world::is_spare_substep;

// The incompressible solver's second layer is the shift.
@if(PROJECTION) const MOVING_LAYERS = NODE_LAYERS;
@else const MOVING_LAYERS = FIELDS;

fn flow_of(piece: u32) -> vec3f {
  // From the middle of this substep, since rounding would decide at its ends.
  let started = seconds_between(world.clock.time, region_pieces[piece].start) > frame.dt / 2;
  let stopped = seconds_between(world.clock.time, region_pieces[piece].stop) >= frame.dt / 2;
  return select(vec3f(0), region_pieces[piece].velocity, started && !stopped && frame.settling == 0);
}

// The velocity of the first pin that has a node, and 1; or zeros.
fn pin_at(point: vec3f) -> vec4f {
  return pin_beside(point, vec3f(0));
}

// Likewise, but it tests a point that lies `offset` cells from the node.
fn pin_beside(point: vec3f, offset: vec3f) -> vec4f {
  for (var piece = 0u; piece < arrayLength(&region_pieces); piece++) {
    if in_piece(piece, point + offset, PIN_MARGIN) {
      let carrier = region_pieces[piece].carrier;
      if carrier == NONE {
        @if(OPENINGS) { return vec4f(flow_of(piece), 1); }
        @else { return vec4f(0, 0, 0, 1); }
      }
      return vec4f(collider_velocity(carrier, arm_to(carrier, vec3u(MIDDLE_CELL), point)), 1);
    }
  }
  return vec4f(0);
}

fn pin_node(block: u32, node: u32, offset: vec3f) -> bool {
  let pin = pin_beside(node_position(blocks.items[block].key, node), offset);
  if pin.w > 0 {
    for (var layer = 0u; layer < MOVING_LAYERS; layer++) {
      let at = first_node(block, layer) + node;
      nodes[at] = vec4f(select(vec3f(0), pin.xyz, layer < FIELDS), nodes[at].w);
    }
    // Crowding would shift particles too.
    @if(PROJECTION) { nodes[first_node(block, 0) + node].w = min(nodes[first_node(block, 0) + node].w, 1); }
  }
  return pin.w > 0;
}

// Where fragments meet, each is tested inside its own material, so that a pin does not hold a body that only slides past it.
fn pin_siblings(first: u32, node: u32) {
  if first_sibling(first) != first {
    return;
  }
  var depth = 0.0;
  for (var block = first; block != NONE; block = next_sibling(block)) {
    depth = select(depth, PIN_DEPTH, fragment_in(block) != fragment_in(first));
  }
  var any_held = false;
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let held = pin_node(block, node, depth * toward(nodes[moments_at(block, node)]));
    nodes[coupling_at(block, node)].w = f32(held);
    any_held |= held;
  }
  // Contact has taken each of them for as light as its particles.
  if any_held {
    couple(first, node, false);
  }
}

// Gives the nodes in pinned regions their pins' velocities.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  // Coupling the nodes once more would change them.
  @if(MULTIFIELD)
  if is_spare_substep() {
    return;
  }
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    @if(MULTIFIELD)
    if is_divided(block) {
      pin_siblings(block, node);
      continue;
    }
    pin_node(block, node, vec3f(0));
  }
}
