// Lists, in order, the collider pieces near each block.
import constants::{DIM, NEED_BOUND, PLANE, SIDE, WALL_RANGE};
import package::mpm::bindings::pieces;
import package::surface::blocks::{AXES, blocks};
import package::surface::colliders::{NEAR_CAPACITY, surface_for};

const HALF = f32(SIDE) / 2;
const RADIUS = HALF * sqrt(f32(DIM));

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var block = thread.x; block < blocks.head.blocks; block += groups.x * 64) {
    let center = vec3f(blocks.items[block].origin) + HALF * vec3f(AXES);
    var count = 0u;
    // A scene with no colliders has one piece, with no side.
    for (var piece = 0u; piece < arrayLength(&pieces) && pieces[piece].side != 0; piece++) {
      let wall = surface_for(piece, center, NEED_BOUND, RADIUS + 2 * WALL_RANGE);
      let extent = select(RADIUS, HALF * dot(abs(wall.normal), vec3f(AXES)), pieces[piece].primitive == PLANE);
      if wall.distance < extent + 2 * WALL_RANGE {
        blocks.items[block].near[min(count, NEAR_CAPACITY - 1)] = piece;
        count++;
      }
    }
    blocks.items[block].near_count = count;
  }
}
