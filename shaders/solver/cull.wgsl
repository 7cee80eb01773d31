import package::grid::blocks::origin_of;
import package::grid::table::tiles;
import package::shapes::primitives::{CAPSULE, PLANE};
import package::solver::bindings::{frame, parts, world};
import package::solver::redo::keep_for_undo;
import package::solver::walls::{NEAR_CAPACITY, TILE_CENTER, TILE_HALF, WALL_RANGE, arm_to, part_surface};

const THREADS = 64u;

fn is_near(index: u32, origin: vec3u) -> bool {
  let part = parts[index];
  let surface = part_surface(index, arm_to(part.wall, origin, TILE_CENTER));
  // A convex solid lies wholly behind its tangent plane, which is a tighter bound than a ball.
  let convex = part.primitive == PLANE || (part.primitive <= CAPSULE && part.side > 0);
  let extent = select(length(TILE_HALF), dot(abs(surface.normal), TILE_HALF), convex);
  return surface.distance < extent + WALL_RANGE + f32(world.walls[part.wall].moves) * frame.run_travel;
}

// Lists for each tile, in order, the parts of walls that its particles could feel during this run.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if thread.x == 0 {
    world.clock.run_substeps = 0;
  }
  keep_for_undo(thread.x, groups.x * THREADS);
  for (var tile = thread.x; tile < tiles.head.count; tile += groups.x * THREADS) {
    let origin = origin_of(tiles.items[tile].key);
    var count = 0u;
    var moves = 0u;
    for (var part = 0u; part < frame.part_count; part++) {
      if is_near(part, origin) {
        tiles.items[tile].near[min(count, NEAR_CAPACITY - 1)] = part;
        count++;
        moves |= world.walls[parts[part].wall].moves;
      }
    }
    tiles.items[tile].near_count = select(count, frame.part_count, count > NEAR_CAPACITY);
    tiles.items[tile].near_moves = moves;
  }
}
