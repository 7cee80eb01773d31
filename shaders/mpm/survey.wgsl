// Ends every frame, and every change to the particles: finds how fast they are and where, for the next choice of time step.
import constants::{ASLEEP, REST, RETIRED, THREADS, VELOCITIES};
import package::mpm::bindings::grid_counters;
import package::mpm::columns::{particle_position, particle_word};
import package::mpm::particles::particle_vector;

// Those that are maxima. The sleepers are counted in the next.
const WORDS = 7u;

var<workgroup> found: array<atomic<u32>, WORDS + 1>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) thread: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  if thread.x == 0 {
    grid_counters.origin_shift = grid_counters.next_origin_shift;
  }
  var squared = 0.0;
  var asleep = 0u;
  var below = vec3u(0);
  var above = vec3u(0);
  for (var row = thread.x; row < grid_counters.rows; row += groups.x * THREADS) {
    let position = particle_position(row);
    let velocity = particle_vector(VELOCITIES, row);
    if position.x != RETIRED {
      squared = max(squared, dot(velocity, velocity));
      below = max(below, ~position);
      above = max(above, position);
      @if(SLEEP) { asleep += u32(particle_word(REST, row) >= ASLEEP); }
    }
  }
  let words = array(bitcast<u32>(squared), below.x, below.y, below.z, above.x, above.y, above.z);
  for (var at = 0u; at < WORDS; at++) {
    atomicMax(&found[at], words[at]);
  }
  atomicAdd(&found[WORDS], asleep);
  workgroupBarrier();
  if local < WORDS {
    atomicMax(&grid_counters.survey[local], atomicLoad(&found[local]));
  } else if local == WORDS {
    atomicAdd(&grid_counters.survey[WORDS], atomicLoad(&found[WORDS]));
  }
}
