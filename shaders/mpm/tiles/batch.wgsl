import constants::{DIM, TILE_THREADS};
import package::math::lanes::{with_column, with_lane};
import package::mpm::p2g::{Contribution, particle_to_grid};
import package::mpm::stencil::{lines_of, place_stencil};
import package::mpm::tiles::accumulate::{flush_sums, peak_of};
import package::mpm::tiles::scale::{
  join_report, measured_scale, report_lines, report_peak, report_velocity, reported_particles
};
import package::mpm::tiles::work_items::{Lane, WorkItem};
import package::mpm::tiles::workgroup::{STAGED_WORDS, scratch};

// The tiles of a batch use the sums in turn. So that a turn is short, the tile's few particles are staged in
// workgroup memory, and each thread adds one layer of a stencil.

const LAYERS = select(1u, 3u, DIM == 3);

fn stage_vector(place: u32, field: u32, vector: vec3f) {
  for (var axis = 0u; axis < u32(DIM); axis++) {
    scratch[place * STAGED_WORDS + field * DIM + axis] = vector[axis];
  }
}

fn staged_vector(place: u32, field: u32) -> vec3f {
  var vector = vec3f(0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    vector = with_lane(vector, axis, scratch[place * STAGED_WORDS + field * DIM + axis]);
  }
  return vector;
}

fn add_staged(place: u32, k: u32, mass: f32) {
  var q = mat3x3f();
  for (var axis = 0u; axis < u32(DIM); axis++) {
    q = with_column(q, axis, staged_vector(place, 2 + axis));
  }
  particle_to_grid(place_stencil(vec3u(staged_vector(place, 0))), k, mass, staged_vector(place, 1), q);
}

// Every thread calls it. The last tile's sums are left to be flushed.
fn p2g_batch(work: WorkItem, lane: Lane, thread: u32, contribution: Contribution) {
  var place = 0u;
  if contribution.live {
    place = join_report(lane.number);
    report_peak(lane.number, peak_of(contribution, vec3f(0)));
    report_lines(lane.number, lines_of(place_stencil(contribution.steps)));
    report_velocity(lane.number, contribution.velocity);
  }
  workgroupBarrier();
  let scale = measured_scale(lane.number);
  for (var turn = 0u; turn < work.tiles; turn++) {
    if turn > 0 {
      workgroupBarrier();
      flush_sums(work.first + turn - 1, turn - 1, thread);
    }
    if contribution.live && lane.number == turn {
      // Exact: a tile is at most 2^24 steps wide.
      stage_vector(place, 0, vec3f(contribution.steps));
      stage_vector(place, 1, scale.velocity * (contribution.velocity - scale.reference + contribution.push));
      for (var axis = 0u; axis < u32(DIM); axis++) {
        stage_vector(place, 2 + axis, scale.velocity * contribution.q[axis]);
      }
    }
    workgroupBarrier();
    for (var item = thread; item < LAYERS * reported_particles(turn); item += TILE_THREADS) {
      add_staged(item / LAYERS, item % LAYERS, scale.weight);
    }
  }
}
