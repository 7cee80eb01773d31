// Moves a particle by a long step, and keeps it out of the colliders. The pressure already turns the flow at a wall, so
// this catches only spray and small errors, and the colliders feel nothing of it. Near a curved or thin piece the step
// is taken in parts, each of which stays on its side of the tangent plane.
import constants::{EXPULSION, LONGEST_PART, MOST_PARTS, NEED_BOUND, NEED_CONTACT, PLANE, TRIANGLES, WALL_GAP};
import package::mpm::bindings::{frame, pieces};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for, piece_velocity};
import package::mpm::projection::thin_walls::{are_parted, is_creased, surface_at};
import package::shapes::primitives::Surface;

// How many parts the step needs: none if it can reach no piece.
// The particle lies `local` cells from the node `origin`.
fn count_parts(tile: u32, origin: vec3u, local: vec3f, step: vec3f) -> u32 {
  var parts = 0u;
  for (var index = 0u; index < near_count(tile); index++) {
    let piece = near_piece(tile, index);
    let arm = arm_to(pieces[piece].collider, origin, local);
    let carried = frame.dt / frame.cell_size * piece_velocity(piece, arm);
    let slide = length(step - carried);
    if piece_surface_for(piece, arm + carried, NEED_BOUND, slide + WALL_GAP).distance < slide + WALL_GAP {
      parts = max(max(parts, 1), select(u32(ceil(slide / LONGEST_PART)), 1, pieces[piece].primitive == PLANE));
    }
  }
  return min(parts, MOST_PARTS);
}

// The share of a slide to give up, if it would end in or beyond another face of the same piece.
fn share_into_corner(piece: u32, start: vec3f, slide: vec3f, surface: Surface) -> f32 {
  if pieces[piece].primitive != TRIANGLES || surface.distance <= 0 || length(slide) < surface.distance {
    return 0;
  }
  let beyond = surface_at(piece, start + slide);
  let blocked = is_creased(piece, surface, beyond) && (beyond.distance < WALL_GAP / 2 || are_parted(piece, start, slide, surface, beyond));
  return select(0, 1 - surface.distance / (2 * length(slide)), blocked);
}

// Gives the particle's displacement in cells. The colliders have already moved.
fn advect(tile: u32, origin: vec3u, local: vec3f, step: vec3f, velocity: ptr<function, vec3f>) -> vec3f {
  let parts = count_parts(tile, origin, local, step);
  var moved = select(vec3f(0), step, parts == 0);
  for (var left = parts; left > 0; left--) {
    let travel = frame.dt / (frame.cell_size * f32(parts));
    var part = step / f32(parts);
    for (var index = 0u; index < near_count(tile); index++) {
      let piece = near_piece(tile, index);
      let arm = arm_to(pieces[piece].collider, origin, local + moved);
      let motion = piece_velocity(piece, arm);
      // Carried along with the collider, the particle is on the side where it was.
      let carried = arm + f32(left) * travel * motion;
      let surface = piece_surface_for(piece, carried, NEED_CONTACT, LONGEST_PART + WALL_GAP);
      let short = WALL_GAP - max(surface.distance, -EXPULSION / f32(parts)) - dot(surface.normal, part - travel * motion);
      if short > 0 {
        part += short * surface.normal;
        // It loses no more speed than it has lost way, or rounding would decide whether one that only grazes is stopped.
        *velocity += clamp(dot(surface.normal, motion - *velocity), 0, short / travel) * surface.normal;
      }
      @if(SAMPLED_SHAPES || BAKED_FIELDS) {
        let lost = share_into_corner(piece, carried, part - travel * motion, surface);
        part = mix(part, travel * motion, lost);
        *velocity = mix(*velocity, motion, lost);
      }
    }
    moved += part;
  }
  return moved;
}
