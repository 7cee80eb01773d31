// Where the liquid is. With the particles' volume V and the open share O averaged over a cell's corners, the liquid's
// fraction is φ = V / O, and its surface is where φ = 1/2. Corners beyond a thin wall do not count.
// To save a dispatch, this also clears the levels' table.
import constants::{BLOCK_NODES, LEAST_SHARE, NONE, SURFACE_FRACTION};
import package::mpm::bindings::{blocks, frame};
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, corner_offset};
import package::mpm::projection::cells::{
  CENTER, MEAN_WEIGHTS, NODE_VALUES, cell_at, cell_entry, cell_layer, cells, levels, velocity_at
};
import package::mpm::projection::hulls::fraction_under;
import package::mpm::projection::levels::clear_level_table;

fn measure_center(cell: u32) -> vec4f {
  // Of V, V ρ and O, and of the pressure with its weight.
  var sums = vec3f(0);
  var pressure = vec2f(0);
  let seen = ~u32(cell_layer(cell, MEAN_WEIGHTS).w) & ((1u << CORNERS) - 1);
  for (var corner = 0u; corner < CORNERS; corner++) {
    if (seen & (1u << corner)) == 0 {
      continue;
    }
    let node = cell_at(cell, vec3i(corner_offset(corner)));
    let fill = velocity_at(node).w;
    let values = cell_layer(node, NODE_VALUES);
    sums += vec3f(fill, fill * values.x, values.w);
    // Weighed by their fill, the corners would give the pressure at the liquid's centroid and not at the centre.
    pressure += min(fill, LEAST_SHARE) * vec2f(values.z, 1);
  }
  let count = f32(max(countOneBits(seen), 1));
  let open = max(sums.z / count, LEAST_SHARE);
  let fraction = fraction_under(cell, open, sums.x / count / open);
  let impulse = select(0, pressure.x * frame.dt / (pressure.y * frame.cell_size), fraction > SURFACE_FRACTION);
  return vec4f(fraction, select(0, sums.y / sums.x, sums.x > 0), impulse, open);
}

// One more than the last block in which the workgroup has found liquid.
var<workgroup> last_liquid: atomic<u32>;

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  clear_level_table(group.x * BLOCK_NODES + thread, groups.x * BLOCK_NODES);
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    let center = measure_center(block * BLOCK_NODES + thread);
    cells[cell_entry(block * BLOCK_NODES + thread, CENTER)] = center;
    workgroupBarrier();
    if center.x > SURFACE_FRACTION {
      atomicStore(&last_liquid, block + 1);
    }
    workgroupBarrier();
    if thread < NEIGHBOURS && atomicLoad(&last_liquid) == block + 1 && levels.items[block].neighbours[thread] != NONE {
      levels.items[levels.items[block].neighbours[thread]].beside_liquid = 1;
    }
  }
}
