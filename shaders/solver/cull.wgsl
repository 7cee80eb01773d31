import package::grid::blocks::origin_of;
import package::grid::link::Span;
import package::grid::table::tiles;
import package::shapes::primitives::{CAPSULE, PLANE};
import package::solver::bindings::{frame, parts, world};
import package::solver::walls::{NEAR_CAPACITY, TILE_CENTER, TILE_HALF, WALL_RANGE, arm_to, part_surface};

fn is_near(index: u32, origin: vec3u) -> bool {
  let part = parts[index];
  let surface = part_surface(index, arm_to(part.wall, origin, TILE_CENTER));
  // A convex solid lies wholly behind its tangent plane, which is a tighter bound than a ball.
  let convex = part.primitive == PLANE || (part.primitive <= CAPSULE && part.side > 0);
  let extent = select(length(TILE_HALF), dot(abs(surface.normal), TILE_HALF), convex);
  return surface.distance < extent + WALL_RANGE + f32(world.walls[part.wall].moves) * frame.run_travel;
}

// Lists for a block's tiles, in order, the parts of walls that their particles could feel during this run.
fn cull(key: u32, span: Span) {
  let origin = origin_of(key);
  var count = 0u;
  var moves = 0u;
  for (var part = 0u; part < frame.part_count; part++) {
    if is_near(part, origin) {
      for (var tile = span.first; tile < span.end; tile++) {
        tiles.items[tile].near[min(count, NEAR_CAPACITY - 1)] = part;
      }
      count++;
      moves |= world.walls[parts[part].wall].moves;
    }
  }
  for (var tile = span.first; tile < span.end; tile++) {
    tiles.items[tile].near_count = select(count, frame.part_count, count > NEAR_CAPACITY);
    tiles.items[tile].near_moves = moves;
  }
}
