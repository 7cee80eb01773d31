import package::mpm::bindings::{frame, grid_counters, totals, world};
import package::mpm::grid::table::tiles;
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

// Halts a binning interval that has overflowed, so that the host can restore its snapshot and retry it.
// With no tiles the rest of the interval moves no particle, and no later binning gives it any.
fn halt_on_overflow() {
  if frame.retries != 0 && atomicLoad(&totals.counters.overflows) != world.clock.earlier_overflows {
    tiles.head.count = 0;
    tiles.head.class_ends[SLEEPING_CLASS] = 0;
    grid_counters.stalled = 1;
    grid_counters.halted = 1;
  }
}
