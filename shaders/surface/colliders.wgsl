// The simulation's colliders, in voxels from its origin.
import constants::{MIDDLE_CELL, NEED_CONTACT, WALL_RANGE};
import package::mpm::bindings::pieces;
import package::mpm::colliders::geometry::{arm_to, piece_surface_for};
import package::shapes::primitives::Surface;
import package::surface::blocks::{blocks, mesher};

const NEAR_CAPACITY = 33u;

fn near_count(block: u32) -> u32 {
  let count = blocks.items[block].near_count;
  return select(count, arrayLength(&pieces), count > NEAR_CAPACITY);
}

fn near_piece(block: u32, index: u32) -> u32 {
  return select(blocks.items[block].near[min(index, NEAR_CAPACITY - 1)], index, blocks.items[block].near_count > NEAR_CAPACITY);
}

fn surface_for(piece: u32, point: vec3f, need: u32, range: f32) -> Surface {
  let arm = arm_to(pieces[piece].collider, vec3u(MIDDLE_CELL), point / mesher.voxels_per_cell);
  let surface = piece_surface_for(piece, arm, need, range / mesher.voxels_per_cell);
  return Surface(surface.normal, surface.distance * mesher.voxels_per_cell);
}

fn surface_of(piece: u32, point: vec3f) -> Surface {
  return surface_for(piece, point, NEED_CONTACT, WALL_RANGE);
}

// The nearest collider to a point that is close to a block.
fn wall_at(block: u32, point: vec3f) -> Surface {
  var nearest = Surface(vec3f(0), WALL_RANGE);
  for (var index = 0u; index < near_count(block); index++) {
    let wall = surface_of(near_piece(block, index), point);
    if wall.distance < nearest.distance {
      nearest = wall;
    }
  }
  return nearest;
}
