// Whether a wall that is thinner than a cell lies between two points. Where it is flat, they see its opposite sides. In
// the corner of a cup that is all one piece, the inner point may see the other wall, so the line between them is traced.
import constants::{
  BLUR, CREASED, DIM, NEED_CONTACT, OPPOSED, TIE_X, TIE_Y, TIE_Z, TRACE_GAP, TRACE_STEPS, TRIANGLES, WALL_REACH
};
import package::mpm::bindings::{pieces, world};
import package::mpm::colliders::geometry::piece_surface_for;
import package::shapes::primitives::Surface;

fn surface_at(piece: u32, arm: vec3f) -> Surface {
  @if(THIN_WALLS) {
    // Walls are often drawn through nodes or centres, and rounding must not choose their side.
    let thin = world.colliders[pieces[piece].collider].thin != 0;
    let nudged = arm + f32(thin) * vec3f(TIE_X, TIE_Y, TIE_Z * f32(DIM - 2));
    return piece_surface_for(piece, nudged, NEED_CONTACT, select(f32(BLUR), f32(WALL_REACH), thin));
  }
  @else { return piece_surface_for(piece, arm, NEED_CONTACT, BLUR); }
}

// Every other kind of piece is convex, or has nothing behind it.
fn is_creased(piece: u32, here: Surface, there: Surface) -> bool {
  @if(SAMPLED_SHAPES || BAKED_FIELDS) { return pieces[piece].primitive == TRIANGLES && dot(here.normal, there.normal) < CREASED; }
  @else { return false; }
}

// Once the line has met the wall, the same loop looks behind it, so that the piece's distance is compiled in only once.
// One look could land in the corner's other wall, so there are three.
fn meets_thin_wall(piece: u32, start: vec3f, line: vec3f, here: Surface) -> bool {
  var found = Surface(here.normal, max(here.distance, TRACE_GAP));
  var way = 0.0;
  var inward = vec3f(0);
  var looks = 0u;
  for (var step = 0u; looks < 3; step++) {
    let approach = -dot(found.normal, line);
    if looks > 0 || found.distance < TRACE_GAP / 2 {
      inward = select(inward, -0.5 * found.normal, looks == 0);
      looks++;
    } else if step < TRACE_STEPS && found.distance < approach * (1 - way) {
      way += found.distance / approach;
    } else {
      break;
    }
    found = surface_at(piece, start + way * line + f32(looks) * inward);
    // With a margin, or rounding would decide for a wall of a cell and a half.
    if looks > 0 && found.distance > TRACE_GAP / 2 {
      return true;
    }
  }
  return false;
}

// `here` and `there` are the piece's surface from `start`, and from `line` further on.
fn are_parted(piece: u32, start: vec3f, line: vec3f, here: Surface, there: Surface) -> bool {
  let behind = here.distance + dot(here.normal, line) < 0 && there.distance - dot(there.normal, line) < 0;
  var parted = behind && dot(here.normal, there.normal) < OPPOSED;
  @if(SAMPLED_SHAPES || BAKED_FIELDS)
  if is_creased(piece, here, there) && min(here.distance, there.distance) >= -0.5 {
    let first = start + max(TRACE_GAP - here.distance, 0) * here.normal;
    let last = start + line + max(TRACE_GAP - there.distance, 0) * there.normal;
    for (var end = 0u; end < 2 && !parted; end++) {
      let back = end == 1;
      let surface = Surface(select(here.normal, there.normal, back), select(here.distance, there.distance, back));
      parted = meets_thin_wall(piece, select(first, last, back), select(last - first, first - last, back), surface);
    }
  }
  return parted;
}

fn may_reach(piece: u32, line: vec3f, here: Surface) -> bool {
  @if(SAMPLED_SHAPES || BAKED_FIELDS)
  if pieces[piece].primitive == TRIANGLES {
    return length(line) > here.distance;
  }
  return -dot(here.normal, line) > here.distance;
}

// As `are_parted`, where the surface from the line's end is not known yet.
fn is_beyond(piece: u32, start: vec3f, line: vec3f, here: Surface) -> bool {
  return may_reach(piece, line, here) && are_parted(piece, start, line, here, surface_at(piece, start + line));
}
