import package::solver::bindings::{books, frame, tiles, world};
import package::solver::layout::{Clock, Wall};

const THREADS = 64u;

// A run leaves the particles at home as they were until its last kernel. With the world and the counts from its start,
// a run that overflows can be stopped and done again.
struct Undo {
  // The first words of the tally.
  counts: vec4u,
  clock: Clock,
  walls: array<Wall>,
}

@group(0) @binding(27) var<storage, read_write> undo: Undo;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if tiles.head.ready == 0 {
    return;
  }
  if thread.x == 0 {
    let tally = &books.tally;
    world.clock.earlier_overflows = atomicLoad(&(*tally).overflows);
    undo.clock = world.clock;
    undo.counts = vec4u(
      atomicLoad(&(*tally).escaped),
      atomicLoad(&(*tally).non_finite),
      atomicLoad(&(*tally).clamped_speeds),
      world.clock.earlier_overflows,
    );
  }
  for (var wall = thread.x; wall < frame.wall_count; wall += groups.x * THREADS) {
    undo.walls[wall] = world.walls[wall];
  }
}
