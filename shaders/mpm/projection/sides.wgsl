// Which of a particle's nodes lie beyond a thin wall, as in CPIC (Hu et al. 2018). It gives them nothing, and takes nothing
// from them, so every node belongs to the liquid on its own side.
import constants::{
  AVERAGING_THREADS, CELL, COLLIDER_RANGE, HISTORY, LEAST_OWN_WEIGHT, NEED_CONTACT, ORDER, STICK, WALL_REACH
};
import package::mpm::bindings::{pieces, tiles, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for};
import package::mpm::columns::{binned_word, particle_position, set_binned_word};
import package::mpm::grid::blocks::{NEIGHBOURS, cells_from, neighbour_offset, origin_of};
import package::mpm::projection::joints::{Joints, add_joint, lifted, no_joints};
import package::mpm::projection::thin_walls::{are_parted, may_reach, surface_at};
import package::mpm::stencil::{Stencil, layer_weight, place_stencil};
import package::shapes::primitives::Surface;

// This solver has no other use for the history of the binned particles. The first column has a bit for each node of the
// stencil, with x running fastest, and one that says that a wall is near. The second has one more than the number of the
// wall, if liquid sticks to it.
const BEYOND = u32(HISTORY);
const STICKY = BEYOND + 1;
const NEAR_WALL = 1u << 31;

// The way to a node from the particle, and its weight.
fn lever_and_weight(stencil: Stencil, index: u32) -> vec4f {
  let node = neighbour_offset(index);
  let across = stencil.weights[node.x].x * stencil.weights[node.y].y;
  return vec4f(vec3f(node) - stencil.offset, across * layer_weight(stencil, node.z));
}

// Tests each node as it lies, and then lifted. Those that reach the wall are listed first, so that a subgroup takes only as
// many turns as one of its particles has such nodes. One loop compiles the test only once.
fn nodes_beyond(wall: u32, arm: vec3f, here: Surface, offset: vec3f, joints: ptr<function, Joints>) -> u32 {
  var plain = 0u;
  var raised = 0u;
  for (var index = 0u; index < NEIGHBOURS; index++) {
    plain |= u32(may_reach(wall, vec3f(neighbour_offset(index)) - offset, here)) << index;
  }
  for (var index = 0u; index < NEIGHBOURS && (*joints)[0].w < COLLIDER_RANGE; index++) {
    let lever = vec3f(neighbour_offset(index)) - offset;
    let line = lifted(joints, lever);
    raised |= u32(any(line != lever) & may_reach(wall, line, here)) << index;
  }
  var beyond = 0u;
  while (plain | raised) != 0 {
    let index = firstTrailingBit(select(plain, raised, plain == 0));
    var line = vec3f(neighbour_offset(index)) - offset;
    if plain == 0 {
      line = lifted(joints, line);
      raised &= raised - 1;
    }
    plain &= plain - 1;
    beyond |= u32(are_parted(wall, arm, line, here, surface_at(wall, arm + line))) << index;
    raised &= ~beyond;
  }
  return beyond;
}

fn side_of(tile: u32, position: vec3u) -> vec2u {
  let origin = origin_of(tiles.items[tile].key);
  let local = cells_from(origin, position);
  let stencil = place_stencil(position - origin * CELL);
  var side = vec2u(0);
  for (var index = 0u; index < near_count(tile); index++) {
    let wall = near_piece(tile, index);
    let collider = pieces[wall].collider;
    if world.colliders[collider].thin == 0 {
      continue;
    }
    let arm = arm_to(collider, origin, local);
    let here = surface_at(wall, arm);
    if here.distance >= WALL_REACH {
      continue;
    }
    var joints = no_joints();
    for (var at = 0u; at < near_count(tile); at++) {
      let other = near_piece(tile, at);
      if other != wall {
        let found = piece_surface_for(other, arm_to(pieces[other].collider, origin, local), NEED_CONTACT, COLLIDER_RANGE);
        add_joint(&joints, found, COLLIDER_RANGE);
      }
    }
    let beyond = nodes_beyond(wall, arm, here, stencil.offset, &joints) & ~side.x;
    if beyond != 0 {
      side = vec2u(side.x | beyond, select(side.y, wall + 1, world.colliders[collider].boundary == STICK));
    }
    side.x |= NEAR_WALL;
  }
  if (side.x & ~NEAR_WALL) == 0 {
    return side;
  }
  var own = 0.0;
  for (var index = 0u; index < NEIGHBOURS; index++) {
    own += f32((~side.x >> index) & 1) * lever_and_weight(stencil, index).w;
  }
  return select(side, vec2u(side.x & NEAR_WALL, 0), own < LEAST_OWN_WEIGHT);
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    for (var index = thread; index < tiles.items[tile].count; index += AVERAGING_THREADS) {
      let row = tiles.items[tile].first + index;
      var side = vec2u(0);
      if near_count(tile) > 0 {
        side = side_of(tile, particle_position(binned_word(ORDER, row)));
      }
      set_binned_word(BEYOND, row, side.x);
      set_binned_word(STICKY, row, side.y);
    }
  }
}
