// With surface tension, the air beside a curved surface has the pressure σ κ (the ghost fluid method, Kang et al. 2000).
import constants::{NONE, SURFACE_FRACTION};
import package::mpm::bindings::{frame, nodes};
import package::mpm::grid::blocks::{CORNERS, corner_offset};
import package::mpm::projection::cells::{CENTER, MOVE, cell_at, cell_layer, node_entry};

// As an impulse, from the cell's corners. It is zero in a cell of liquid.
fn air_impulse(cell: u32) -> f32 {
  if cell == NONE || cell_layer(cell, CENTER).x > SURFACE_FRACTION {
    return 0;
  }
  var sums = vec2f(0);
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = cell_at(cell, vec3i(corner_offset(corner)));
    if node != NONE {
      sums += nodes[node_entry(node, MOVE)].xy;
    }
  }
  return sums.x * frame.dt / (max(sums.y, 1e-6) * frame.cell_size);
}
