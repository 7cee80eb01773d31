import package::grid::table::tiles;
import package::solver::bindings::{books, census, frame, world};
import package::solver::layout::{Clock, Wall};

// A run leaves the particles at home as they were until its last kernel. With the world and the counts from its start,
// a run that overflows can be stopped and done again.
struct Undo {
  // The first words of the tally.
  counts: vec4u,
  clock: Clock,
  walls: array<Wall>,
}

@group(0) @binding(27) var<storage, read_write> undo: Undo;

fn keep_for_undo(thread: u32, threads: u32) {
  if frame.redoes == 0 || tiles.head.ready == 0 {
    return;
  }
  if thread == 0 {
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
  for (var wall = thread; wall < frame.wall_count; wall += threads) {
    undo.walls[wall] = world.walls[wall];
  }
}

// With no tiles the rest of the run moves no particle, and no later binning gives it any.
fn halt_on_overflow() {
  if frame.redoes != 0 && atomicLoad(&books.tally.overflows) != world.clock.earlier_overflows {
    tiles.head.count = 0;
    census.stalled = 1;
    census.halted = 1;
  }
}
