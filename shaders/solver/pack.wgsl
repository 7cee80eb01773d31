import constants::{DIM, TILE_THREADS};
import package::solver::deposit::{Deposit, add_layer, flush_sums, peak_of};
import package::solver::jobs::{Job, Seat};
import package::solver::scale::{
  join_report, report_lines, report_peak, report_velocity, reported_particles, reported_scale
};
import package::solver::stencil::{lines_of, place_stencil};
import package::solver::tile::{RELAY_WORDS, scratch};

// The tiles of a pack use the sums in turn. So that a turn is short, the tile's few particles are relayed to the whole
// workgroup, and each thread adds one layer of a stencil.

const LAYERS = select(1u, 3u, DIM == 3);

fn relay(place: u32, field: u32, vector: vec3f) {
  for (var axis = 0u; axis < u32(DIM); axis++) {
    scratch[place * RELAY_WORDS + field * DIM + axis] = vector[axis];
  }
}

fn relayed(place: u32, field: u32) -> vec3f {
  var vector = vec3f(0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    vector[axis] = scratch[place * RELAY_WORDS + field * DIM + axis];
  }
  return vector;
}

fn add_relayed(place: u32, k: u32, mass: f32) {
  var affine = mat3x3f();
  for (var axis = 0u; axis < u32(DIM); axis++) {
    affine[axis] = relayed(place, 2 + axis);
  }
  add_layer(place_stencil(vec3u(relayed(place, 0))), k, mass, relayed(place, 1), affine);
}

// Every thread calls it. The last tile's sums are left to be flushed.
fn scatter_pack(job: Job, seat: Seat, thread: u32, deposit: Deposit) {
  var place = 0u;
  if deposit.live {
    place = join_report(seat.number);
    report_peak(seat.number, peak_of(deposit, vec3f(0)));
    report_lines(seat.number, lines_of(place_stencil(deposit.steps)));
    report_velocity(seat.number, deposit.velocity);
  }
  workgroupBarrier();
  let scale = reported_scale(seat.number);
  for (var turn = 0u; turn < job.tiles; turn++) {
    if turn > 0 {
      workgroupBarrier();
      flush_sums(job.first + turn - 1, turn - 1, thread);
    }
    if deposit.live && seat.number == turn {
      // Exact: a tile is at most 2^24 steps wide.
      relay(place, 0, vec3f(deposit.steps));
      relay(place, 1, scale.velocity * (deposit.velocity - scale.reference + deposit.push));
      for (var axis = 0u; axis < u32(DIM); axis++) {
        relay(place, 2 + axis, scale.velocity * deposit.affine[axis]);
      }
    }
    workgroupBarrier();
    for (var item = thread; item < LAYERS * reported_particles(turn); item += TILE_THREADS) {
      add_relayed(item / LAYERS, item % LAYERS, scale.weight);
    }
  }
}
