// Rays against the solver's own colliders, so that what is drawn is what the particles collide with.
import constants::{MIDDLE_CELL, PLANE};
import package::math::basics::{conjugate, rotate};
import package::mpm::bindings::{pieces, world};
import package::mpm::colliders::geometry::piece_surface;
import package::mpm::colliders::layout::Piece;
import package::render::camera::{NO_HIT, Ray, point_on, state};
import package::shapes::deforming::deforming_reach;
import package::shapes::primitives::{Surface, primitive_reach};
import package::shapes::up::to_y_up;

const MAX_STEPS = 96u;
// A ray has hit once it is this near, in cells.
const TOUCHING = 0.01;

struct Hit {
  distance: f32,
  piece: u32,
}

fn collider_center(collider: u32) -> vec3f {
  let cells = world.colliders[collider].whole - f32(MIDDLE_CELL) + world.colliders[collider].fraction;
  return state.origin + state.cell_size * cells;
}

// In metres.
fn surface_at(piece: u32, point: vec3f) -> Surface {
  let surface = piece_surface(piece, (point - collider_center(pieces[piece].collider)) / state.cell_size);
  return Surface(surface.normal, surface.distance * state.cell_size);
}

// For patterns that move with a collider.
fn in_collider_frame(piece: u32, point: vec3f) -> vec3f {
  let collider = pieces[piece].collider;
  return rotate(conjugate(world.colliders[collider].rotation), point - collider_center(collider));
}

// A container is made of pieces turned inside out, and of planes set off from its centre.
fn encloses(piece: u32) -> bool {
  return select(pieces[piece].side < 0, any(pieces[piece].offset != vec3f(0)), pieces[piece].primitive == PLANE);
}

fn reach_of(piece: Piece) -> f32 {
  @if(DEFORMING)
  if piece.deforms != 0 {
    return deforming_reach(piece.data, piece.size, world.colliders[piece.collider].playback.now);
  }
  return primitive_reach(piece.primitive, piece.size, piece.data);
}

// Where a ray passes from free space into a piece. From behind, planes and containers cannot be seen.
fn distance_to(piece: u32, ray: Ray) -> f32 {
  if pieces[piece].primitive == PLANE {
    let surface = surface_at(piece, ray.start);
    let approach = -dot(surface.normal, ray.direction);
    return select(NO_HIT, surface.distance / approach, approach > 0 && surface.distance > 0);
  }
  let shape = pieces[piece];
  let center = collider_center(shape.collider) + state.cell_size * rotate(world.colliders[shape.collider].rotation, shape.offset);
  let reach = reach_of(shape);
  let radius = min(state.cell_size * (reach + 1), 100 * state.radius);
  let nearest = dot(center - ray.start, ray.direction);
  let miss = distance(center, point_on(ray, nearest));
  if miss > radius {
    return NO_HIT;
  }
  // A container's far side is found from outside too, walking back towards the eye.
  let half_chord = sqrt(radius * radius - miss * miss);
  var along = max(nearest - shape.side * half_chord, 0);
  for (var step = 0u; step < MAX_STEPS && along >= 0 && abs(along - nearest) <= 1.001 * half_chord; step++) {
    let gap = surface_at(piece, point_on(ray, along)).distance;
    if shape.side * gap < TOUCHING * state.cell_size {
      return along;
    }
    along += max(shape.side * gap, 0.002 * radius * f32(step) / f32(MAX_STEPS)) * shape.side;
  }
  return NO_HIT;
}

// The nearest collider that is not a container. A plane that is no floor ends where the scene does.
fn first_solid(ray: Ray) -> Hit {
  var hit = Hit(NO_HIT, 0);
  for (var piece = 0u; piece < state.piece_count; piece++) {
    if encloses(piece) {
      continue;
    }
    let along = distance_to(piece, ray);
    if along >= hit.distance {
      continue;
    }
    let point = point_on(ray, along);
    let cut = pieces[piece].primitive == PLANE && to_y_up(surface_at(piece, point).normal).y < 0.999;
    if !cut || all(abs(point - state.center) <= state.half_size) {
      hit = Hit(along, piece);
    }
  }
  return hit;
}
