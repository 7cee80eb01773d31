import constants::{DIM, POSITION};
import package::grid::columns::{RETIRED, capacity, home_word};
import package::solver::bindings::{books, census};
import package::solver::birth::create_particle;
import package::solver::layout::Arrivals;
import package::solver::particle::Motion;

const THREADS = 256u;

struct Queue {
  head: Arrivals,
  // Columns of positions, then of velocities.
  words: array<u32>,
}

@group(0) @binding(26) var<storage, read_write> arrivals: Queue;

fn live_count() -> u32 {
  let tally = &books.tally;
  return (*tally).created - atomicLoad(&(*tally).escaped) - atomicLoad(&(*tally).non_finite) - atomicLoad(&(*tally).removed);
}

fn fits() -> bool {
  return live_count() + arrivals.head.count <= capacity.room;
}

// The rows of retired particles are used first.
fn rows_after() -> u32 {
  return max(census.rows, live_count() + arrivals.head.count);
}

fn arrival_words(first: u32, index: u32) -> vec3u {
  var words = vec3u(0);
  for (var axis = 0u; axis < DIM; axis++) {
    words[axis] = arrivals.words[(first + axis) * arrivals.head.count + index];
  }
  return words;
}

// Gives each new particle a free row. Which one it gets does not matter: nothing depends on the order of rows.
@if(!COUNTS) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let rows = select(0, rows_after(), fits());
  for (var row = thread.x; row < rows; row += groups.x * THREADS) {
    if row < census.rows && home_word(POSITION, row) != RETIRED {
      continue;
    }
    let index = atomicAdd(&arrivals.head.tickets, 1);
    if index < arrivals.head.count {
      let motion = Motion(bitcast<vec3f>(arrival_words(DIM, index)), arrivals.head.gradient);
      create_particle(row, books.tally.created + index, arrivals.head.material, arrival_words(0, index), motion);
    }
  }
}

@if(COUNTS) @compute @workgroup_size(1)
fn main() {
  if fits() {
    census.rows = rows_after();
    books.tally.created += arrivals.head.count;
    arrivals.head.accepted = 1;
  }
}
