import constants::{MATERIALS, MIDDLE_CELL, NONE, RETIRED};
import package::math::basics::{conjugate, rotate};
import package::mpm::bindings::world;
import package::mpm::columns::{particle_position, particle_word};
import package::mpm::grid::blocks::from_middle;
import package::mpm::regions::layout::RegionPiece;
import package::shapes::primitives::primitive_surface;
import package::shapes::up::to_y_up;

@group(0) @binding(22) var<storage, read> region_pieces: array<RegionPiece>;

// `point` is in cells from the grid's middle.
fn in_piece(index: u32, point: vec3f, margin: f32) -> bool {
  let piece = region_pieces[index];
  var carried = point;
  if piece.carrier != NONE {
    let collider = &world.colliders[piece.carrier];
    carried = rotate(conjugate((*collider).rotation), point - ((*collider).whole - f32(MIDDLE_CELL)) - (*collider).fraction);
  }
  let local = rotate(conjugate(piece.rotation), carried - piece.position) - piece.offset;
  return piece.side * primitive_surface(piece.primitive, piece.size, piece.data, local).distance <= margin;
}

// Of `count` pieces from `first`, the first that has the particle in a row and takes its material; or NONE.
fn piece_with(first: u32, count: u32, row: u32) -> u32 {
  let position = particle_position(row);
  for (var index = first; index < first + count && position.x != RETIRED; index++) {
    let material = region_pieces[index].material;
    @if(OPENINGS)
    if to_y_up(from_middle(position)).y <= region_pieces[index].level {
      continue;
    }
    if (material == NONE || material == particle_word(MATERIALS, row)) && in_piece(index, from_middle(position), 0) {
      return index;
    }
  }
  return NONE;
}
