import constants::DIM;
import package::grid::blocks::{BLOCK_NODES, corner_of, is_crossed, place_in_block};
import package::math::basics::largest;
import package::solver::bindings::{books, frame};
import package::solver::scale::{Scale, report_lines, report_peak, touched_lines};
import package::solver::stencil::{Stencil, layer_weight, lines_of, place_stencil, stencil_layers};
import package::solver::sums::set_sum;
import package::solver::tile::{LAST_LAYER, PLANE, STRIDES, SWEEPS, has_node, swept_node};

// Particles to grid, by integer sums in workgroup memory.

// Adding this leaves a float's nearest integer in its low bits, for up to 2^22 either way: one FMA, no conversion.
const ROUNDER = 12582912.0;

// Weight, and then weight × velocity.
var<workgroup> tile_sums: array<atomic<i32>, (DIM + 1) * PLANE>;

// A particle's momentum, with the impulses of its stress and of the walls over the next substep, for each kilogram.
struct Deposit {
  live: bool,
  // Its position from the tile's first node.
  steps: vec3u,
  velocity: vec3f,
  push: vec3f,
  // The change from one node to the next.
  affine: mat3x3f,
}

// The most that it adds to a node, for each unit of the largest weight.
fn peak_of(deposit: Deposit, reference: vec3f) -> f32 {
  let affine = deposit.affine;
  // A weight times the distance to its node is at most a third of the largest weight.
  let spread = (abs(affine[0]) + abs(affine[1]) + abs(affine[2])) / 3;
  return largest(abs(deposit.velocity - reference) + abs(deposit.push) + spread);
}

// Adds weight × (`mass`, `velocity` + `affine` × cells from the particle to the node), all in the tile's units.
fn add_layer(stencil: Stencil, k: u32, mass: f32, velocity: vec3f, affine: mat3x3f) {
  let w = stencil.weights;
  let wz = layer_weight(stencil, k);
  let corner = velocity - affine * stencil.offset + f32(k) * affine[2];
  let first = min(dot(stencil.node, STRIDES) + k * STRIDES.z, LAST_LAYER);
  var earlier = 0;
  for (var j = 0u; j < 3; j++) {
    let row = corner + f32(j) * affine[1];
    for (var i = 0u; i < 3; i++) {
      let rounded = fma(vec4f(w[j].y * wz * w[i].x), vec4f(mass, row + f32(i) * affine[0]), vec4f(ROUNDER));
      let terms = bitcast<vec4i>(rounded) - bitcast<i32>(f32(ROUNDER));
      for (var word = 0u; word < u32(DIM + 1); word++) {
        earlier |= atomicAdd(&tile_sums[word * PLANE + first + j * STRIDES.y + i], terms[word]);
      }
    }
  }
  // Never true. Before an atomic whose result is not read, NVIDIA's compiler tests whether the whole subgroup adds to
  // one address, and those tests cost more than the sums.
  if frame.layers == 0 {
    atomicStore(&tile_sums[0], earlier);
  }
}

// For a tile that is alone in its workgroup.
fn scatter_alone(deposit: Deposit, scale: Scale) {
  let peak = peak_of(deposit, scale.reference);
  @if(GATHERS) { report_peak(0, peak); }
  var impulse_scale = scale.velocity;
  if peak > scale.range {
    // The peak is reported uncut, so the next substep has the range for it.
    impulse_scale *= 0.9 * scale.range / peak;
    atomicAdd(&books.tally.overflows, 1);
  }
  let stencil = place_stencil(deposit.steps);
  report_lines(0, lines_of(stencil));
  let velocity = scale.velocity * (deposit.velocity - scale.reference) + impulse_scale * deposit.push;
  let affine = impulse_scale * deposit.affine;
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    add_layer(stencil, k, scale.weight, velocity, affine);
  }
}

// Writes out the nodes that were touched, and clears them for the next tile. No other tile writes there, so nothing
// needs a global atomic.
fn flush_sums(tile: u32, seat: u32, thread: u32) {
  let lines = touched_lines(seat);
  for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let node = swept_node(thread, sweep);
    let at = min(dot(node, STRIDES), PLANE - 1);
    if has_node(thread, sweep) & is_crossed(lines, node) {
      var sum = vec4i(0);
      for (var word = 0u; word < u32(DIM + 1); word++) {
        sum[(word + 3) % 4] = atomicLoad(&tile_sums[word * PLANE + at]);
        atomicStore(&tile_sums[word * PLANE + at], 0);
      }
      set_sum(tile, corner_of(node) * BLOCK_NODES + place_in_block(node), sum);
    }
  }
}
