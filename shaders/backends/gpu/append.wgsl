import constants::{DIM, POSITIONS, RETIRED, THREADS};
import package::mpm::bindings::{grid_counters, totals};
import package::mpm::columns::{capacity, particle_word};
import package::mpm::layout::NewParticles;
import package::mpm::particles::{Motion, create_particle};

struct Queue {
  head: NewParticles,
  // Columns of positions, then of velocities.
  words: array<u32>,
}

@group(0) @binding(26) var<storage, read_write> new_particles: Queue;

fn live_count() -> u32 {
  let counters = &totals.counters;
  return (*counters).created - atomicLoad(&(*counters).escaped) - atomicLoad(&(*counters).non_finite) - atomicLoad(&(*counters).removed);
}

fn fits() -> bool {
  return live_count() + new_particles.head.count <= capacity.room;
}

// The rows of retired particles are used first.
fn rows_after() -> u32 {
  return max(grid_counters.rows, live_count() + new_particles.head.count);
}

fn given_words(first: u32, index: u32) -> vec3u {
  var words = vec3u(0);
  for (var axis = 0u; axis < DIM; axis++) {
    words[axis] = new_particles.words[(first + axis) * new_particles.head.count + index];
  }
  return words;
}

// Gives each new particle a free row. Which one it gets does not matter: nothing depends on the order of rows.
@if(!COUNTS) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let rows = select(0, rows_after(), fits());
  for (var row = thread.x; row < rows; row += groups.x * THREADS) {
    if row < grid_counters.rows && particle_word(POSITIONS, row) != RETIRED {
      continue;
    }
    let index = atomicAdd(&new_particles.head.tickets, 1);
    if index < new_particles.head.count {
      let motion = Motion(bitcast<vec3f>(given_words(DIM, index)), new_particles.head.affine);
      create_particle(row, totals.counters.created + index, new_particles.head.material, given_words(0, index), motion);
    }
  }
}

@if(COUNTS) @compute @workgroup_size(1)
fn main() {
  if fits() {
    grid_counters.rows = rows_after();
    totals.counters.created += new_particles.head.count;
    new_particles.head.accepted = 1;
  }
}
