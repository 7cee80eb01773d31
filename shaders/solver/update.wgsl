import package::grid::blocks::{BLOCK_NODES, CORNERS, node_position};
import package::solver::bindings::{NOTE_REFERENCE, NOTE_UNITS, TILE_STRIDE, blocks, frame, nodes, note, sums};
import package::solver::forces::apply_forces;
import package::solver::world::advance_world;

struct Totals {
  momentum: vec3f,
  mass: f32,
  fill: f32,
}

// The tiles of a group add up exactly, as integers; groups add up as floats, in a fixed order.
fn add_tiles(block: u32, node: u32) -> Totals {
  var totals: Totals;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let first = blocks.items[block].first_tile[corner];
    var sum = vec4i(0);
    for (var tile = first; tile < first + blocks.items[block].tile_count[corner]; tile++) {
      sum += sums[tile * TILE_STRIDE + corner * BLOCK_NODES + node];
      let units = note(tile, NOTE_UNITS);
      let mass = units.y * f32(sum.w);
      // Momentum on a node whose weight rounded to nothing would give it any speed at all.
      totals.momentum += select(0, units.x, sum.w > 0) * vec3f(sum.xyz) + mass * note(tile, NOTE_REFERENCE).xyz;
      totals.mass += mass;
      totals.fill += units.z * f32(sum.w);
      sum = select(sum, vec4i(0), units.y > 0);
    }
  }
  return totals;
}

// Turns the tiles' sums into the nodes' velocities a substep later. The first workgroups also move the world on.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  if blocks.head.ready != 0 {
    advance_world(group.x * BLOCK_NODES + node, groups.x * BLOCK_NODES);
  }
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    let totals = add_tiles(block, node);
    let fallen = totals.momentum / totals.mass + frame.dt * frame.gravity;
    let forced = apply_forces(fallen, node_position(blocks.items[block].key, node));
    let velocity = select(vec3f(0), forced, totals.mass > 0);
    nodes[block * BLOCK_NODES + node] = vec4f(velocity, totals.fill);
  }
}
