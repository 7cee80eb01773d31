import constants::{BLOCK_NODES, DIM};
import package::math::basics::largest;
import package::math::lanes::with_lane_4i;
import package::mpm::bindings::totals;
import package::mpm::grid::blocks::{corner_of, is_crossed, place_in_block};
import package::mpm::p2g::{Contribution, particle_to_grid};
import package::mpm::stencil::{lines_of, place_stencil, stencil_layers};
import package::mpm::tiles::scale::{Scale, report_lines, report_peak, touched_lines};
import package::mpm::tiles::sums::set_sum;
import package::mpm::tiles::workgroup::{PLANE_WORDS, STRIDES, SWEEPS, has_node, swept_node, tile_sums};

// P2G's sums are integers in workgroup memory, which makes them the same in any order of threads.

// The most that it adds to a node, for each unit of the largest weight.
fn peak_of(contribution: Contribution, reference: vec3f) -> f32 {
  let q = contribution.q;
  // A weight times the distance to its node is at most a third of the largest weight.
  let spread = (abs(q[0]) + abs(q[1]) + abs(q[2])) / 3;
  return largest(abs(contribution.velocity - reference) + abs(contribution.push) + spread);
}

// For a tile that is alone in its workgroup.
fn p2g_single(contribution: Contribution, scale: Scale) {
  let peak = peak_of(contribution, scale.reference);
  @if(G2P) { report_peak(0, peak); }
  var impulse_scale = scale.velocity;
  if peak > scale.range {
    // The peak is reported uncut, so the next substep has the range for it.
    impulse_scale *= 0.9 * scale.range / peak;
    atomicAdd(&totals.counters.overflows, 1);
  }
  let stencil = place_stencil(contribution.steps);
  report_lines(0, lines_of(stencil));
  let velocity = scale.velocity * (contribution.velocity - scale.reference) + impulse_scale * contribution.push;
  let q = impulse_scale * contribution.q;
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    particle_to_grid(stencil, k, scale.weight, velocity, q);
  }
}

// Writes out the nodes that were touched, and clears them for the next tile. No other tile writes there, so nothing
// needs a global atomic.
fn flush_sums(tile: u32, lane: u32, thread: u32) {
  let lines = touched_lines(lane);
  for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let node = swept_node(thread, sweep);
    let at = min(dot(node, STRIDES), PLANE_WORDS - 1);
    if has_node(thread, sweep) & is_crossed(lines, node) {
      var sum = vec4i(0);
      for (var word = 0u; word < u32(DIM + 1); word++) {
        sum = with_lane_4i(sum, (word + 3) % 4, atomicLoad(&tile_sums[word * PLANE_WORDS + at]));
        atomicStore(&tile_sums[word * PLANE_WORDS + at], 0);
      }
      set_sum(tile, corner_of(node) * BLOCK_NODES + place_in_block(node), sum);
    }
  }
}
