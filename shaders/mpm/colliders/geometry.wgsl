import constants::{BLOCK_SIDE, MOST_SHIFT, NEED_EXACT};
import package::math::basics::{conjugate, rotate};
import package::mpm::bindings::{frame, pieces, tiles, world};
import package::mpm::colliders::layout::Piece;
import package::mpm::grid::blocks::{AXES, origin_of};
import package::shapes::deforming::{deforming_shift, deforming_surface};
import package::shapes::nearest::{Query, word_at};
import package::shapes::primitives::{Surface, primitive_surface_for};

const NEAR_CAPACITY = 32u;

// Where a tile's particles can be, from its first node: this far from this centre along each axis.
const TILE_CENTER = (f32(BLOCK_SIDE) - 0.5) * AXES;
const TILE_HALF = (f32(BLOCK_SIDE) - 0.5) * AXES;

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

// The collider's own, and that with which the piece's surface deforms.
fn piece_velocity(index: u32, arm: vec3f) -> vec3f {
  let piece = pieces[index];
  @if(DEFORMING) {
    let rotation = world.colliders[piece.collider].rotation;
    let playback = world.colliders[piece.collider].playback;
    if piece.deforms != 0 && playback.step_rate > 0 {
      let local = rotate(conjugate(rotation), arm);
      let shift = deforming_shift(piece.data, piece.size, playback.now, local, playback.before, playback.after);
      return collider_velocity(piece.collider, arm) + playback.step_rate * rotate(rotation, shift);
    }
  }
  return collider_velocity(piece.collider, arm);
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
  let surface = local_surface(piece, local, Query(select(piece.field, 0, need == NEED_EXACT), need, range));
  return Surface(piece.side * rotate(rotation, surface.normal), piece.side * surface.distance);
}

fn local_surface(piece: Piece, local: vec3f, query: Query) -> Surface {
  @if(DEFORMING)
  if piece.deforms != 0 {
    let found = deforming_surface(piece.data, piece.size, world.colliders[piece.collider].playback.now, local, query.range);
    return Surface(found.xyz, found.w);
  }
  return primitive_surface_for(piece.primitive, piece.size, piece.data, local, query);
}

fn is_playing(index: u32) -> bool {
  let collider = &world.colliders[index];
  return (*collider).playback.fps > 0 && ((*collider).loops != 0 || (*collider).playback.before.x < (*collider).frame_count - 1);
}

// The fastest that a piece's collider moves anywhere in a block's tile.
fn collider_speed_at(piece: u32, key: u32) -> f32 {
  let collider = pieces[piece].collider;
  var more = length(world.colliders[collider].spin) * length(TILE_HALF) * frame.cell_size;
  @if(DEFORMING)
  if pieces[piece].deforms != 0 && is_playing(collider) {
    more += word_at(pieces[piece].data + MOST_SHIFT) * world.colliders[collider].playback.fps;
  }
  return length(collider_velocity(collider, arm_to(collider, origin_of(key), TILE_CENTER))) + more;
}
