import constants::{IDS, LEAST_UNRELIEVED, NONE, PARTICLE_COLUMNS, POSITIONS, RETIRED, THREADS};
import package::math::wide::add_wide;
import package::mpm::bindings::{grid_counters, totals};
import package::mpm::columns::{capacity, particle_word, set_particle_word};
import package::mpm::layout::NewParticles;
import package::mpm::relieve::relieve;

struct Queue {
  head: NewParticles,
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

fn given_word(column: u32, index: u32) -> u32 {
  let source = new_particles.head.sources[column];
  var word = new_particles.head.words[column];
  if source != NONE {
    word = new_particles.words[source * new_particles.head.count + index];
  }
  return word + select(0, totals.counters.created, column == IDS && new_particles.head.returning == 0);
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
    if index >= new_particles.head.count {
      continue;
    }
    for (var column = 0u; column < PARTICLE_COLUMNS; column++) {
      set_particle_word(column, row, given_word(column, index));
    }
    let share = new_particles.head.softness * pow(new_particles.head.level_ratio, f32(grid_counters.level));
    if share < LEAST_UNRELIEVED {
      relieve(row, share);
    }
  }
}

@if(COUNTS) @compute @workgroup_size(1)
fn main() {
  if !fits() {
    let withheld = new_particles.head.withholds * new_particles.head.count;
    totals.counters.withheld = add_wide(totals.counters.withheld, vec2u(withheld, 0));
    return;
  }
  grid_counters.rows = rows_after();
  new_particles.head.accepted = 1;
  new_particles.head.first_id = totals.counters.created;
  if new_particles.head.returning == 0 {
    totals.counters.created += new_particles.head.count;
  } else {
    atomicSub(&totals.counters.removed, new_particles.head.count);
  }
}
