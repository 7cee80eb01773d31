// Clears the channels' nodes, and finds the range of each number that diffuses, which its integers will stand for.
import constants::{AVERAGING_THREADS, CHANNELS, DIFFUSING};
import package::mpm::bindings::tiles;
import package::mpm::exchange::channels::{channels, number_in, sum_at, tile_node, to_ordered};
import package::mpm::grid::blocks::TILE_NODES;
import package::mpm::tiles::rows::{listed_tiles, source_row};

fn raise_extreme(at: u32, word: u32) {
  if word > atomicLoad(&channels.extremes[at]) {
    atomicMax(&channels.extremes[at], word);
  }
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < listed_tiles(); tile += groups.x) {
    for (var index = thread; index < TILE_NODES * CHANNELS; index += AVERAGING_THREADS) {
      atomicStore(&channels.sums[sum_at(tile, tile_node(index % TILE_NODES), index / TILE_NODES)], 0);
    }
    for (var channel = 1u; channel <= DIFFUSING; channel++) {
      var found = vec2u(0);
      for (var index = thread; index < tiles.items[tile].count; index += AVERAGING_THREADS) {
        let value = number_in(channel, source_row(tiles.items[tile].first + index));
        found = max(found, vec2u(to_ordered(value), to_ordered(-value)));
      }
      raise_extreme(2 * channel, found.x);
      raise_extreme(2 * channel + 1, found.y);
    }
  }
}
