// Pins. The nodes in them count as inside a stick wall that moves as the pin does, and the faces between those are closed. So
// the pin bears the liquid around it, and what lies in it has no pressure. After the projection `regions/pin` moves those nodes.
import constants::{BLOCK_NODES, NONE};
import package::mpm::bindings::blocks;
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_position};
import package::mpm::projection::cells::{FACES, MEAN_WEIGHTS, WALL, cell_at, cell_entry, cells, wall_entry, walls};
import package::mpm::regions::pin::pin_at;

fn close_pinned(cell: u32) {
  // Along each axis, for the low face and the high one: the corners that are pinned, and their velocities.
  var pinned = mat2x3f();
  var speeds = mat2x3f();
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = cell_at(cell, vec3i(corner_offset(corner)));
    if node == NONE {
      continue;
    }
    let pin = pin_at(node_position(blocks.items[node / BLOCK_NODES].key, node % BLOCK_NODES));
    if corner == 0 && pin.w > 0 {
      walls[wall_entry(cell, WALL)] = vec4f(pin.xyz, 0);
    }
    let high = vec3f(corner_offset(corner));
    pinned += pin.w * mat2x3f(1 - high, high);
    speeds += mat2x3f((1 - high) * pin.xyz, high * pin.xyz);
  }
  let low = vec3f(pinned[0] >= vec3f(f32(CORNERS / 2)));
  let high = vec3f(pinned[1] >= vec3f(f32(CORNERS / 2)));
  let faces = cells[cell_entry(cell, FACES)];
  // A closed face pushes liquid into the cell, or out of it.
  let source = dot(cells[cell_entry(cell, MEAN_WEIGHTS)].xyz, low * speeds[0] - high * speeds[1]) / f32(CORNERS / 2);
  cells[cell_entry(cell, FACES)] = vec4f((1 - low) * faces.xyz, faces.w + source);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var cell = thread.x; cell < blocks.head.count * BLOCK_NODES; cell += groups.x * BLOCK_NODES) {
    close_pinned(cell);
  }
}
