import package::grid::table::tiles;
import package::solver::bindings::{books, census, frame, world};

// Stops a run that has overflowed, so that the host can put back what `keep.wgsl` kept and do it again.
// With no tiles the rest of the run moves no particle, and no later binning gives it any.
fn halt_on_overflow() {
  if frame.redoes != 0 && atomicLoad(&books.tally.overflows) != world.clock.earlier_overflows {
    tiles.head.count = 0;
    census.stalled = 1;
    census.halted = 1;
  }
}
