import constants::{BLOCK_SIDE, DIM, NEED_EXACT};
import package::math::basics::{conjugate, rotate};
import package::mpm::bindings::{frame, pieces, tiles, world};
import package::mpm::grid::blocks::origin_of;
import package::shapes::nearest::Query;
import package::shapes::primitives::{Surface, primitive_surface_for};

const NEAR_CAPACITY = 32u;

// Where a tile's particles can be, from its first node: this far from this centre along each axis.
const TILE_AXES = vec3f(1, 1, DIM - 2);
const TILE_CENTER = (f32(BLOCK_SIDE) - 0.5) * TILE_AXES;
const TILE_HALF = (f32(BLOCK_SIDE) - 0.5) * TILE_AXES;

fn near_count(tile: u32) -> u32 {
  return tiles.items[tile].near_count;
}

fn near_piece(tile: u32, index: u32) -> u32 {
  if tiles.items[tile].near_count > NEAR_CAPACITY {
    return index;
  }
  return tiles.items[tile].near[index];
}

// From a collider's centre to a point that lies `local` cells from the node `origin`.
fn arm_to(collider: u32, origin: vec3u, local: vec3f) -> vec3f {
  return (vec3f(origin) - world.colliders[collider].whole) + (local - world.colliders[collider].fraction);
}

fn collider_velocity(collider: u32, arm: vec3f) -> vec3f {
  return world.colliders[collider].velocity + frame.cell_size * cross(world.colliders[collider].spin, arm);
}

// Exact, so a kernel that has only the baked fields cannot give it.
@if(SAMPLED_SHAPES || !BAKED_FIELDS)
fn piece_surface(index: u32, arm: vec3f) -> Surface {
  return piece_surface_for(index, arm, NEED_EXACT, 0);
}

fn piece_surface_for(index: u32, arm: vec3f, need: u32, range: f32) -> Surface {
  let piece = pieces[index];
  let rotation = world.colliders[piece.collider].rotation;
  let local = rotate(conjugate(rotation), arm) - piece.offset;
  let query = Query(select(piece.field, 0, need == NEED_EXACT), need, range);
  let surface = primitive_surface_for(piece.primitive, piece.size, piece.data, local, query);
  return Surface(piece.side * rotate(rotation, surface.normal), piece.side * surface.distance);
}

// The fastest that a piece's collider moves anywhere in a block's tile.
fn collider_speed_at(piece: u32, key: u32) -> f32 {
  let collider = pieces[piece].collider;
  let spin = length(world.colliders[collider].spin) * length(TILE_HALF) * frame.cell_size;
  return length(collider_velocity(collider, arm_to(collider, origin_of(key), TILE_CENTER))) + spin;
}
