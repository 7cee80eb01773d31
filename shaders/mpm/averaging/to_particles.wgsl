// The second half of the average: G2P. A workgroup takes a tile, and first adds up its core's nodes from the cores of the
// same material around it.
import constants::{AVERAGING_THREADS, BLOCK_SIDE, CELL, DIM, NONE, ORDER};
import package::mpm::average::{averaged_volume, is_averaged, store_cures};
import package::mpm::averaging::interpolate::{core_nodes, interpolate};
import package::mpm::averaging::sums::{CORE_NODES, CoreSum, core_node, core_sum, core_units};
import package::mpm::bindings::{blocks, frame, materials, tiles};
import package::mpm::columns::{binned_word, particle_position};
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, corner_offset, neighbour_offset, origin_of};
import package::mpm::particles::load_motion;
import package::mpm::stencil::place_stencil;

// The tile's own place among its neighbours.
const MIDDLE = vec3i(1, 1, DIM - 2);

struct Neighbour {
  units: vec3f,
  tile: u32,
}

var<workgroup> neighbours: array<Neighbour, NEIGHBOURS>;

// A neighbour and the tile both cover one block, which lists its tiles.
fn find_neighbour(tile: u32, index: u32) -> Neighbour {
  let offset = vec3i(neighbour_offset(index)) - MIDDLE;
  let block = &blocks.items[tiles.items[tile].blocks[dot(max(offset, vec3i(0)), vec3i(1, 2, 4))]];
  let corner = dot(max(-offset, vec3i(0)), vec3i(1, 2, 4));
  let first = (*block).first_tile[corner];
  for (var other = first; other < first + (*block).tile_count[corner]; other++) {
    if tiles.items[other].material == tiles.items[tile].material {
      return Neighbour(core_units(other), other);
    }
  }
  return Neighbour(vec3f(0), NONE);
}

fn average_at(node: vec3u) -> vec4f {
  // Along each axis, the side on which another core has this node too.
  let side = vec3i(node >= vec3u(BLOCK_SIDE)) - vec3i(node < vec3u(2));
  var total = CoreSum();
  for (var corner = 0u; corner < CORNERS; corner++) {
    let axes = vec3i(corner_offset(corner));
    let neighbour = neighbours[dot(axes * side + MIDDLE, vec3i(1, 3, 9))];
    if all(axes <= abs(side)) && neighbour.tile != NONE {
      let sum = core_sum(neighbour.tile, neighbour.units, vec3u(vec3i(node) - i32(BLOCK_SIDE) * axes * side));
      total = CoreSum(total.values + sum.values, total.weight + sum.weight);
    }
  }
  return total.values / max(total.weight, 1e-20);
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    let item = &tiles.items[tile];
    let material = materials[(*item).material];
    if !is_averaged(material) {
      continue;
    }
    if thread < NEIGHBOURS {
      neighbours[thread] = find_neighbour(tile, thread);
    }
    workgroupBarrier();
    for (var index = thread; index < CORE_NODES; index += AVERAGING_THREADS) {
      core_nodes[index] = average_at(core_node(index));
    }
    workgroupBarrier();
    for (var index = thread; index < (*item).count; index += AVERAGING_THREADS) {
      let row = binned_word(ORDER, (*item).first + index);
      let volume = averaged_volume(material, row);
      let own = load_motion(row);
      let slopes = frame.cell_size * own.affine;
      let stencil = place_stencil(particle_position(row) - origin_of((*item).key) * CELL);
      let mean = interpolate(stencil, 0);
      let lost = mat4x3f(slopes[0], slopes[1], slopes[2], own.velocity) - mat4x3f(mean[0].xyz, mean[1].xyz, mean[2].xyz, mean[3].xyz);
      store_cures(material, row, lost, volume - mean[3].w);
    }
  }
}
