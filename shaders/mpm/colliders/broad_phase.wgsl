import constants::{CAPSULE, COLLIDER_RANGE, NEED_BOUND, PLANE, THREADS};
import package::mpm::bindings::{frame, pieces, world};
import package::mpm::colliders::geometry::{NEAR_CAPACITY, TILE_CENTER, TILE_HALF, arm_to, piece_surface_for};
import package::mpm::grid::blocks::{CORNERS, origin_of};
import package::mpm::grid::link::Span;
import package::mpm::grid::table::tiles;

// Pieces are tested in rounds, and each has a bit.
const ROUND_WORDS = 8u;
const ROUND_PIECES = 32 * ROUND_WORDS;

var<workgroup> near_bits: array<array<atomic<u32>, ROUND_WORDS>, THREADS / CORNERS>;

struct Found {
  count: u32,
  moves: u32,
}

fn is_near(index: u32, origin: vec3u) -> bool {
  let piece = pieces[index];
  var reach = COLLIDER_RANGE + f32(world.colliders[piece.collider].moves) * frame.interval_travel;
  // A long step can take a particle out of its tile.
  @if(PROJECTION) { reach += frame.interval_travel / 2; }
  let arm = arm_to(piece.collider, origin, TILE_CENTER);
  let surface = piece_surface_for(index, arm, NEED_BOUND, length(TILE_HALF) + reach);
  // A convex solid lies wholly behind its tangent plane, which is a tighter bound than a ball.
  let convex = piece.primitive == PLANE || (piece.primitive <= CAPSULE && piece.side > 0);
  let extent = select(length(TILE_HALF), dot(abs(surface.normal), TILE_HALF), convex);
  return surface.distance < extent + reach;
}

fn mark_near(local: u32, first: u32, origin: vec3u) {
  for (var bit = local % CORNERS; bit < min(ROUND_PIECES, frame.piece_count - first); bit += CORNERS) {
    if is_near(first + bit, origin) {
      atomicOr(&near_bits[local / CORNERS][bit / 32], 1u << (bit % 32));
    }
  }
}

fn take_marks(local: u32, first: u32, span: Span, found: ptr<function, Found>) {
  for (var word = 0u; word < ROUND_WORDS; word++) {
    for (var left = atomicExchange(&near_bits[local / CORNERS][word], 0); left != 0; left &= left - 1) {
      let piece = first + 32 * word + firstTrailingBit(left);
      for (var tile = span.first; tile < span.end; tile++) {
        tiles.items[tile].near[min((*found).count, NEAR_CAPACITY - 1)] = piece;
      }
      (*found).count++;
      (*found).moves |= world.colliders[pieces[piece].collider].moves;
    }
  }
}

// Lists, in order, the collider pieces that a block's particles could touch before the next binning. Every thread calls
// it. Those of a block's corners share out the tests, and the first writes the list.
fn broad_phase(local: u32, key: u32, span: Span) {
  let has_tiles = span.first < span.end;
  let leads = has_tiles && local % CORNERS == 0;
  var found = Found();
  for (var first = 0u; first < frame.piece_count; first += ROUND_PIECES) {
    if has_tiles {
      mark_near(local, first, origin_of(key));
    }
    workgroupBarrier();
    if leads {
      take_marks(local, first, span, &found);
    }
    workgroupBarrier();
  }
  for (var tile = span.first; leads && tile < span.end; tile++) {
    tiles.items[tile].near_count = select(found.count, frame.piece_count, found.count > NEAR_CAPACITY);
    tiles.items[tile].near_moves = found.moves;
  }
}
