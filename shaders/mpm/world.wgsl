import package::math::wide::{add_wide, widen};
import package::mpm::bindings::{frame, totals, world};

// For the stages after the grid update. A spare substep has had none, so its nodes must stay as they are.
fn is_spare_substep() -> bool {
  return frame.covering != 0 && world.clock.spare != 0;
}

// Counting is done in 32 bits, which a long run can wrap. Once a binning interval the counts are carried into 64.
fn begin_interval() {
  let counters = &totals.counters;
  let counts = array(
    atomicLoad(&(*counters).escaped), atomicLoad(&(*counters).non_finite), atomicLoad(&(*counters).clamped_speeds),
    atomicLoad(&(*counters).overflows), atomicLoad(&(*counters).removed), (*counters).created,
    world.clock.substeps,
  );
  for (var at = 0u; at < 7; at++) {
    // With a sign, since a retry takes counts back.
    let gain = bitcast<i32>(counts[at] - (*counters).widened[at].x);
    (*counters).widened[at] = add_wide((*counters).widened[at], widen(gain));
  }
  @if(SLEEP)
  if frame.sleeps != 0 {
    world.clock.disturbances = frame.disturbances + atomicLoad(&(*counters).undermined);
  }
}
