// Copies the particles into a spatial hash: a linked list for each cube of one smoothing radius. The order within a list
// depends on the threads, so whatever reads one takes only integer sums and minima.
import constants::{MATERIALS, RETIRED, THREADS, VELOCITIES};
import package::mpm::bindings::{frame, grid_counters, pieces};
import package::mpm::colliders::layout::Piece;
import package::mpm::columns::{capacity, particle_position, particle_word};
import package::mpm::grid::blocks::from_middle;
import package::mpm::particles::particle_vector;
import package::mpm::questions::neighbors::{MATERIAL_BITS, MAXIMA, head_of};
import package::mpm::questions::weights::radius;
import package::mpm::stress::stress_at;

// The two parts of what `neighbors` reads as one buffer.
@if(!CLEARS) @group(0) @binding(30) var<storage, read_write> entries: array<vec4u>;
@group(0) @binding(31) var<storage, read_write> heads: array<atomic<u32>>;
@if(CLEARS) @group(0) @binding(32) var<storage, read_write> walls: array<Piece>;

@if(!CLEARS) var<workgroup> maxima: array<atomic<u32>, MAXIMA>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) thread: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
) {
  // The pieces go into a uniform, which leaves users' dispatches one more storage buffer.
  @if(CLEARS)
  for (var at = thread.x; at < arrayLength(&heads); at += groups.x * THREADS) {
    atomicStore(&heads[at], 0);
    if at < min(frame.piece_count, arrayLength(&walls)) {
      walls[at] = pieces[at];
    }
  }
  @else {
    var below = vec4u();
    var above = vec4u();
    for (var row = thread.x; row < grid_counters.rows; row += groups.x * THREADS) {
      let steps = particle_position(row);
      if steps.x != RETIRED {
        let position = from_middle(steps) / radius();
        let next = atomicExchange(&heads[head_of(floor(position))], row + 1);
        entries[row] = vec4u(bitcast<vec3u>(position), (next << MATERIAL_BITS) | particle_word(MATERIALS, row));
        var motion = vec4f();
        @if(!RAYS) {
          motion = vec4f(particle_vector(VELOCITIES, row), stress_at(row).pressure);
          entries[capacity.particles + row] = bitcast<vec4u>(motion);
        }
        below = max(below, vec4u(~steps, bitcast<u32>(length(motion.xyz))));
        above = max(above, vec4u(steps, bitcast<u32>(abs(motion.w))));
      }
    }
    for (var at = 0u; at < 4; at++) {
      atomicMax(&maxima[at], below[at]);
      atomicMax(&maxima[4 + at], above[at]);
    }
    workgroupBarrier();
    if local < MAXIMA {
      atomicMax(&heads[local], atomicLoad(&maxima[local]));
    }
  }
}
