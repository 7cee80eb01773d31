import constants::MATERIAL;
import package::grid::blocks::{MIDDLE_CELL, from_middle};
import package::grid::columns::{RETIRED, home_position, home_word};
import package::math::basics::{conjugate, rotate};
import package::shapes::primitives::primitive_surface;
import package::solver::bindings::{NONE, world};
import package::solver::layout::ZonePart;

@group(0) @binding(22) var<storage, read> zone_parts: array<ZonePart>;

// `point` is in cells from the grid's middle.
fn in_part(index: u32, point: vec3f, margin: f32) -> bool {
  let part = zone_parts[index];
  var carried = point;
  @if(CARRIED)
  if part.carrier != NONE {
    let wall = &world.walls[part.carrier];
    carried = rotate(conjugate((*wall).rotation), point - ((*wall).whole - f32(MIDDLE_CELL)) - (*wall).fraction);
  }
  let local = rotate(conjugate(part.rotation), carried - part.position) - part.offset;
  return part.side * primitive_surface(part.primitive, part.size, part.data, local).distance <= margin;
}

// Whether the particle in a row at home is in any of `count` parts from `first` that take its material.
fn holds(first: u32, count: u32, row: u32) -> bool {
  let position = home_position(row);
  for (var index = first; index < first + count && position.x != RETIRED; index++) {
    let material = zone_parts[index].material;
    if (material == NONE || material == home_word(MATERIAL, row)) && in_part(index, from_middle(position), 0) {
      return true;
    }
  }
  return false;
}
