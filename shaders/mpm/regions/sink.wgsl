import constants::{NONE, POSITIONS, REST, RETIRED, THREADS};
import package::mpm::bindings::{grid_counters, totals};
import package::mpm::columns::{particle_word, set_particle_word};
import package::mpm::regions::region::{piece_with, region_pieces};
import package::mpm::sleep::rest::is_calm;

// Their number, and then their rows.
@if(LISTS) @group(0) @binding(26) var<storage, read_write> taken: array<atomic<u32>>;

// Retires the particles in sinks. The next binning frees their rows.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = arrayLength(&region_pieces);
  // A binning interval that found the table full changes nothing. A call between frames always acts.
  @if(IN_FRAME) let rows = select(0, grid_counters.rows, grid_counters.stalled == 0);
  @else let rows = grid_counters.rows;
  for (var row = thread.x; row < rows; row += groups.x * THREADS) {
    let piece = piece_with(0, count, row);
    if piece != NONE {
      @if(OPENINGS)
      if region_pieces[piece].opening > 0 {
        atomicAdd(&totals.counters.passed[region_pieces[piece].opening - 1], 1);
      }
      set_particle_word(POSITIONS, row, RETIRED);
      atomicAdd(&totals.counters.removed, 1);
      @if(LISTS) { atomicStore(&taken[1 + atomicAdd(&taken[0], 1)], row); }
      // What flows into a sink leaves nothing at rest on top of it.
      @if(SLEEP && IN_FRAME) { atomicAdd(&totals.counters.undermined, u32(is_calm(particle_word(REST, row)))); }
      @if(SLEEP && !IN_FRAME) { atomicAdd(&totals.counters.undermined, 1); }
    }
  }
}
