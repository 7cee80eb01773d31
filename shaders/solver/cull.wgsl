import package::grid::blocks::{CORNERS, origin_of};
import package::grid::link::Span;
import package::grid::table::{THREADS, tiles};
import package::shapes::primitives::{CAPSULE, PLANE};
import package::solver::bindings::{frame, parts, world};
import package::solver::walls::{NEAR_CAPACITY, TILE_CENTER, TILE_HALF, WALL_RANGE, arm_to, part_surface};

// Parts are tested in rounds, and each has a bit.
const ROUND_WORDS = 8u;
const ROUND_PARTS = 32 * ROUND_WORDS;

var<workgroup> near_bits: array<array<atomic<u32>, ROUND_WORDS>, THREADS / CORNERS>;

struct Found {
  count: u32,
  moves: u32,
}

fn is_near(index: u32, origin: vec3u) -> bool {
  let part = parts[index];
  let surface = part_surface(index, arm_to(part.wall, origin, TILE_CENTER));
  // A convex solid lies wholly behind its tangent plane, which is a tighter bound than a ball.
  let convex = part.primitive == PLANE || (part.primitive <= CAPSULE && part.side > 0);
  let extent = select(length(TILE_HALF), dot(abs(surface.normal), TILE_HALF), convex);
  return surface.distance < extent + WALL_RANGE + f32(world.walls[part.wall].moves) * frame.run_travel;
}

fn mark_near(local: u32, first: u32, origin: vec3u) {
  for (var bit = local % CORNERS; bit < min(ROUND_PARTS, frame.part_count - first); bit += CORNERS) {
    if is_near(first + bit, origin) {
      atomicOr(&near_bits[local / CORNERS][bit / 32], 1u << (bit % 32));
    }
  }
}

fn take_marks(local: u32, first: u32, span: Span, found: ptr<function, Found>) {
  for (var word = 0u; word < ROUND_WORDS; word++) {
    for (var left = atomicExchange(&near_bits[local / CORNERS][word], 0); left != 0; left &= left - 1) {
      let part = first + 32 * word + firstTrailingBit(left);
      for (var tile = span.first; tile < span.end; tile++) {
        tiles.items[tile].near[min((*found).count, NEAR_CAPACITY - 1)] = part;
      }
      (*found).count++;
      (*found).moves |= world.walls[parts[part].wall].moves;
    }
  }
}

// Lists for a block's tiles, in order, the parts of walls that their particles could feel during this run. Every thread
// calls it. Those of a block's corners share out the tests, and the first writes the list.
fn cull(local: u32, key: u32, span: Span) {
  let has_tiles = span.first < span.end;
  let leads = has_tiles && local % CORNERS == 0;
  var found = Found();
  for (var first = 0u; first < frame.part_count; first += ROUND_PARTS) {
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
    tiles.items[tile].near_count = select(found.count, frame.part_count, found.count > NEAR_CAPACITY);
    tiles.items[tile].near_moves = found.moves;
  }
}
