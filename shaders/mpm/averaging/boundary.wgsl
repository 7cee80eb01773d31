// Finds from the average's sums what slip needs at each node: the way out of the firm solids, and the liquids' pressure.
import constants::{BLOCK_NODES, BLOCK_SIDE, LEAST_WEIGHT};
import package::mpm::averaging::sums::{CORE_SIDE, CORE_START, core_sum, core_units};
import package::mpm::bindings::{blocks, materials, nodes, tiles};
import package::mpm::grid::blocks::{BOUNDARY_LAYER, CORNERS, corner_offset, first_node, node_in_block};

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    var solid = vec4f(0);
    var liquid = vec2f(0);
    for (var corner = 0u; corner < CORNERS; corner++) {
      // A node before the core's first wraps around, and so is past its last.
      let in_core = corner_offset(corner) * BLOCK_SIDE + node_in_block(node) - CORE_START;
      let first = blocks.items[block].first_tile[corner];
      let count = select(0, blocks.items[block].tile_count[corner], all(in_core < vec3u(CORE_SIDE)));
      for (var tile = first; tile < first + count; tile++) {
        let material = materials[tiles.items[tile].material];
        if tiles.items[tile].group_first == tile && material.firm + material.field != 0 {
          let sum = core_sum(tile, core_units(tile), in_core);
          solid += f32(material.firm) * vec4f(sum.values.xyz, sum.weight);
          liquid += f32(material.field) * vec2f(-material.modulus * sum.values.w, sum.weight);
        }
      }
    }
    let weights = vec2f(solid.w, liquid.y).xxxy;
    let means = select(vec4f(0), vec4f(solid.xyz, liquid.x) / weights, weights > vec4f(LEAST_WEIGHT));
    nodes[first_node(block, BOUNDARY_LAYER) + node] = means;
  }
}
