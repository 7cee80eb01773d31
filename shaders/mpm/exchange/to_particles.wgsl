// Diffusion. With the nodes' means ā_i = Σ w a / Σ w, a particle's number moves toward its neighbours':
//   a_p += (4 D Δt / Δx²) Σ w_ip (ā_i − a_p).
// That keeps the sum over all particles, and makes no new extreme. Then each particle's reaction is decided.
// The results wait among the binned particles, since an interval must leave the others as they are until its G2P.
import constants::{
  ATTRIBUTES, ATTRIBUTE_WORDS, AVERAGING_THREADS, BINNED_ATTRIBUTES, CELL, CHANNELS, DIFFUSING, DIFFUSION_RATES, OUTCOMES,
  WEIGHT_UNITS
};
import package::mpm::bindings::{frame, tiles, world};
import package::mpm::columns::{particle_position, particle_word, set_binned_word};
import package::mpm::exchange::channels::{
  channels, number_in, range_of, source_of, sum_at, weight_at
};
import package::mpm::exchange::reactions::outcome_of;
import package::mpm::grid::blocks::{NEIGHBOURS, neighbour_offset, origin_of};
import package::mpm::stencil::place_stencil;
import package::mpm::tiles::rows::{listed_tiles, source_row};

@if(HAS_CHANNELS)
fn diffused(tile: u32, row: u32, channel: u32, time: f32) -> f32 {
  let stencil = place_stencil(particle_position(row) - origin_of(tiles.items[tile].key) * CELL);
  let range = range_of(channels.extremes[2 * (CHANNELS + channel)], channels.extremes[2 * (CHANNELS + channel) + 1]);
  let value = number_in(channel, row);
  let own = (value - range.x) / range.y;
  var change = 0.0;
  for (var index = 0u; index < NEIGHBOURS; index++) {
    let step = neighbour_offset(index);
    let volume = f32(channels.sums[sum_at(tile, stencil.node + step, 0)]);
    let mean = min(f32(channels.sums[sum_at(tile, stencil.node + step, channel)]) / max(volume, 1), 1);
    change += weight_at(stencil, step) * (mean - own);
  }
  return value + min(DIFFUSION_RATES[channel] * time, 1) * range.y * (change / WEIGHT_UNITS);
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(HAS_CHANNELS)
  for (var at = thread; at < 2 * CHANNELS && group.x == 0; at += AVERAGING_THREADS) {
    channels.extremes[at] = 0;
  }
  @if(HAS_CHANNELS || REACTIONS) let time = select(f32(world.clock.interval_length) * frame.dt, 0, frame.settling != 0);
  for (var tile = group.x; tile < listed_tiles(); tile += groups.x) {
    for (var index = thread; index < tiles.items[tile].count; index += AVERAGING_THREADS) {
      let place = tiles.items[tile].first + index;
      let row = source_row(place);
      for (var word = 0u; word < ATTRIBUTE_WORDS; word++) {
        set_binned_word(BINNED_ATTRIBUTES + word, place, particle_word(ATTRIBUTES + word, row));
      }
      @if(HAS_CHANNELS)
      for (var channel = 1u; channel <= DIFFUSING; channel++) {
        set_binned_word(BINNED_ATTRIBUTES + source_of(channel), place, bitcast<u32>(diffused(tile, row, channel, time)));
      }
      @if(REACTIONS) { set_binned_word(OUTCOMES, place, outcome_of(tile, row, place, time)); }
    }
  }
}
