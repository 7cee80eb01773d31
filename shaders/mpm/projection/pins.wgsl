// Pins. The nodes in them count as inside a stick wall that is at rest, and the faces between those are closed. So the pin
// bears the liquid around it, and what lies in it has no pressure. After the projection `regions/pin` stops those nodes.
import constants::{BLOCK_NODES, NONE};
import package::mpm::bindings::blocks;
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_position};
import package::mpm::projection::cells::{FACES, WALL, cell_at, cell_entry, cells, wall_entry, walls};
import package::mpm::regions::pin::is_pinned;

fn close_pinned(cell: u32) {
  var closed = vec3u(1);
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = cell_at(cell, vec3i(corner_offset(corner)));
    if node != NONE && is_pinned(node_position(blocks.items[node / BLOCK_NODES].key, node % BLOCK_NODES)) {
      continue;
    }
    if corner == 0 {
      return;
    }
    // A corner belongs to the low face of each axis along which it has no offset.
    closed &= corner_offset(corner);
  }
  walls[wall_entry(cell, WALL)] = vec4f(0);
  cells[cell_entry(cell, FACES)] *= vec4f(vec3f(1 - closed), 1);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var cell = thread.x; cell < blocks.head.count * BLOCK_NODES; cell += groups.x * BLOCK_NODES) {
    close_pinned(cell);
  }
}
