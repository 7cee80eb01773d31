// Sums each channel on the nodes: Σ w for a volume, and Σ w a for a number a that diffuses.
import constants::{AVERAGING_THREADS, BLOCK_SIDE, CELL, CHANNELS, DIFFUSING};
import package::mpm::bindings::tiles;
import package::mpm::columns::particle_position;
import package::mpm::exchange::channels::{
  channels, number_in, range_of, source_of, sum_at, tile_node,
  weight_at
};
import package::mpm::grid::blocks::{NEIGHBOURS, TILE_NODES, neighbour_offset, origin_of};
import package::mpm::stencil::place_stencil;
import package::mpm::tiles::rows::{listed_tiles, source_row};

var<workgroup> tile_sums: array<atomic<u32>, TILE_NODES>;

fn add_particle(tile: u32, row: u32, channel: u32) {
  var share = 1.0;
  if channel > 0 {
    let range = range_of(atomicLoad(&channels.extremes[2 * channel]), atomicLoad(&channels.extremes[2 * channel + 1]));
    share = (number_in(channel, row) - range.x) / range.y;
  }
  let stencil = place_stencil(particle_position(row) - origin_of(tiles.items[tile].key) * CELL);
  for (var index = 0u; index < NEIGHBOURS && share > 0; index++) {
    let step = neighbour_offset(index);
    let node = dot(stencil.node + step, vec3u(1, 2 * BLOCK_SIDE, 4 * BLOCK_SIDE * BLOCK_SIDE));
    atomicAdd(&tile_sums[node], u32(round(share * weight_at(stencil, step))));
  }
}

fn flush_node(tile: u32, index: u32, channel: u32) {
  let sum = atomicExchange(&tile_sums[index], 0);
  if sum == 0 {
    return;
  }
  atomicAdd(&channels.sums[sum_at(tile, tile_node(index), channel)], sum);
  // A tile is of one material.
  for (var touched = DIFFUSING + 1; touched < CHANNELS && channel == 0; touched++) {
    if source_of(touched) == tiles.items[tile].material {
      atomicAdd(&channels.sums[sum_at(tile, tile_node(index), touched)], sum);
    }
  }
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var at = thread; at < 2 * CHANNELS && group.x == 0; at += AVERAGING_THREADS) {
    atomicStore(&channels.extremes[2 * CHANNELS + at], atomicLoad(&channels.extremes[at]));
  }
  for (var tile = group.x; tile < listed_tiles(); tile += groups.x) {
    for (var channel = 0u; channel <= DIFFUSING; channel++) {
      for (var index = thread; index < tiles.items[tile].count; index += AVERAGING_THREADS) {
        add_particle(tile, source_row(tiles.items[tile].first + index), channel);
      }
      workgroupBarrier();
      for (var index = thread; index < TILE_NODES; index += AVERAGING_THREADS) {
        flush_node(tile, index, channel);
      }
      workgroupBarrier();
    }
  }
}
