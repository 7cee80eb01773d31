// The grid update (Hu et al. 2018, section 4): v_i = (m v)_i / m_i + Δt g, and then the force fields.
// To save a dispatch, the first workgroups also advance the clock and the colliders.
import constants::{BLOCK_NODES, FIELDS, NONE};
import package::mpm::bindings::{blocks, frame, nodes, totals, world};
import package::mpm::colliders::motion::advance_world;
import package::mpm::forces::apply_forces;
import package::mpm::grid::blocks::{BOUNDARY_LAYER, CORNERS, first_node, node_position};
import package::mpm::multifield::couple::couple;
import package::mpm::multifield::keys::{coupling_at, first_sibling, is_divided, next_sibling};
import package::mpm::sleep::nodes::{is_held, is_unread};
import package::mpm::slip::coupling_impulse;
import package::mpm::tiles::reduce::{add_tiles, find_cover};
import package::mpm::tiles::retry::halt_on_overflow;

var<workgroup> spare: u32;

// The clock cannot say, since this dispatch advances it.
fn is_spare(group: u32, node: u32) -> bool {
  if frame.covering == 0 {
    return false;
  }
  if node == 0 {
    spare = totals.counters.spare;
    if group == 0 {
      world.clock.spare = spare;
    }
  }
  return workgroupUniformLoad(&spare) != 0;
}

fn update_block(block: u32, node: u32, held: bool) {
  if node < CORNERS {
    find_cover(block, node);
  }
  workgroupBarrier();
  var sums = add_tiles(node);
  @if(MULTIFIELD)
  if is_divided(block) {
    let coupling = &nodes[coupling_at(block, node)];
    *coupling = vec4f(sums[0].mass, f32(FIELDS - 1) * sums[FIELDS - 1].mass, (*coupling).z, 0);
  }
  var fill = sums[0].fill;
  @if(SLIP) {
    let impulse = coupling_impulse(sums[0], sums[1], nodes[first_node(block, BOUNDARY_LAYER) + node]);
    sums[0].momentum += impulse;
    sums[1].momentum -= impulse;
    fill += sums[1].fill;
  }
  for (var field = 0u; field < FIELDS; field++) {
    // A field that has no mass here moves as the other does.
    var total = sums[field];
    if total.mass == 0 {
      total = sums[FIELDS - 1 - field];
    }
    let fallen = total.momentum / total.mass + frame.dt * frame.gravity;
    let forced = apply_forces(fallen, node_position(blocks.items[block].key, node));
    nodes[first_node(block, field) + node] = vec4f(select(vec3f(0), forced, total.mass > 0 && !held), fill);
  }
  workgroupBarrier();
}

// With no fragments a place has few fields, so one workgroup updates and couples them all, which saves a dispatch.
@if(MULTIFIELD && !FRAGMENTS_KEPT)
fn update_siblings(first: u32, node: u32, held: bool) {
  for (var block = first; block != NONE; block = next_sibling(block)) {
    update_block(block, node, held);
  }
  if next_sibling(first) != NONE {
    couple(first, node, true);
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  if is_spare(group.x, node) {
    return;
  }
  if blocks.head.ready != 0 {
    advance_world(group.x * BLOCK_NODES + node, groups.x * BLOCK_NODES);
    if group.x == 0 && node == BLOCK_NODES - 1 {
      halt_on_overflow();
    }
  }
  // The first workgroup has the colliders to move, so it is the last to be given a block.
  for (var block = select(group.x, groups.x, group.x == 0) - 1; block < blocks.head.count; block += groups.x) {
    @if(MULTIFIELD && !FRAGMENTS_KEPT)
    if first_sibling(block) != block {
      continue;
    }
    var held = false;
    @if(SLEEP && MULTIFIELD) {
      if is_unread(block) && !is_divided(block) {
        continue;
      }
      for (var other = first_sibling(block); other != NONE; other = next_sibling(other)) {
        held |= is_held(other, node);
      }
    }
    @if(SLEEP && !MULTIFIELD) {
      if is_unread(block) {
        continue;
      }
      held = is_held(block, node);
    }
    @if(MULTIFIELD && !FRAGMENTS_KEPT) { update_siblings(block, node, held); }
    @else { update_block(block, node, held); }
  }
}
