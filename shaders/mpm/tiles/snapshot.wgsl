import constants::COLLIDER_THREADS;
import package::mpm::bindings::{frame, tiles, totals, world};
import package::mpm::colliders::layout::Collider;
import package::mpm::layout::SnapshotHead;

// A binning interval leaves the particles as they were until its G2P. So with the clock, colliders and counters from
// its start, one that overflows can be retried.
struct Snapshot {
  head: SnapshotHead,
  colliders: array<Collider>,
}

@group(0) @binding(27) var<storage, read_write> snapshot: Snapshot;

@compute @workgroup_size(COLLIDER_THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if tiles.head.ready == 0 {
    return;
  }
  if thread.x == 0 {
    let counters = &totals.counters;
    world.clock.earlier_overflows = atomicLoad(&(*counters).overflows);
    snapshot.head.clock = world.clock;
    snapshot.head.counts = array(
      atomicLoad(&(*counters).escaped),
      atomicLoad(&(*counters).non_finite),
      atomicLoad(&(*counters).clamped_speeds),
      world.clock.earlier_overflows,
      atomicLoad(&(*counters).crushed),
    );
  }
  for (var collider = thread.x; collider < frame.collider_count; collider += groups.x * COLLIDER_THREADS) {
    snapshot.colliders[collider] = world.colliders[collider];
  }
}
