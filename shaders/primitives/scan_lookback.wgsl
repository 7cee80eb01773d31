// Decoupled look-back (Merrill and Garland 2016) with a fallback (Smith, Levien and Owens 2025): a workgroup that
// waits too long for an earlier tile sums that tile itself, so none depends on the progress of another.
import constants::{MAX_POLLS, WINDOW};
import package::primitives::scan_input::sumTile;
import package::primitives::workgroup::{Subgroup, scanSubgroups};

// A tile's status, which only ever rises.
const NOT_READY = 0u;
const AGGREGATE = 1u;
const INCLUSIVE_PREFIX = 2u;

// WGSL has no 64-bit atomics and no ordering between workgroups. So a tile has two words, each with half of the sum
// and its own copy of the status, and a reader believes them only when the two agree.
@group(0) @binding(3) var<storage, read_write> tileStates: array<atomic<u32>>;

struct TileState {
  status: u32,
  sum: u32,
}

// The nearest tile of the window with no AGGREGATE, as `stopCode` gives it. Zero when there is none.
var<workgroup> nearestStop: atomic<u32>;
var<workgroup> sharedStop: u32;

fn stopCode(distance: u32, status: u32) -> u32 {
  return ((WINDOW - distance) << 2u) | status;
}

fn publish(tile: u32, state: TileState) {
  atomicMax(&tileStates[2u * tile], (state.status << 16u) | (state.sum & 0xffffu));
  atomicMax(&tileStates[2u * tile + 1u], (state.status << 16u) | (state.sum >> 16u));
}

fn poll(tile: u32, tries: u32) -> TileState {
  for (var i = 0u; i < tries; i++) {
    let low = atomicLoad(&tileStates[2u * tile]);
    let high = atomicLoad(&tileStates[2u * tile + 1u]);
    let status = low >> 16u;
    if (status != NOT_READY && status == high >> 16u) { return TileState(status, (high << 16u) | (low & 0xffffu)); }
  }
  return TileState(NOT_READY, 0u);
}

// The sum of all tiles before `tile`. Each round looks at WINDOW tiles at once, a thread to each.
fn lookBack(subgroup: Subgroup, thread: u32, tile: u32, ownSum: u32) -> u32 {
  if (thread == 0u) { publish(tile, TileState(AGGREGATE, ownSum)); }
  var gathered = 0u;
  var tries = MAX_POLLS;
  var remaining = tile;
  while (remaining > 0u) {
    var state = TileState(AGGREGATE, 0u);
    if (thread < min(WINDOW, remaining)) { state = poll(remaining - 1u - thread, tries); }
    if (state.status != AGGREGATE) { atomicMax(&nearestStop, stopCode(thread, state.status)); }
    workgroupBarrier();
    if (thread == 0u) { sharedStop = atomicExchange(&nearestStop, 0u); }
    let stop = workgroupUniformLoad(&sharedStop);
    let distance = WINDOW - (stop >> 2u);
    if (thread <= distance) { gathered += state.sum; }
    if ((stop & 3u) == INCLUSIVE_PREFIX) { break; }
    remaining -= min(distance, remaining);
    if (stop != 0u) {
      remaining--;
      let stalledSum = sumTile(subgroup, remaining);
      if (thread == 0u) {
        publish(remaining, TileState(AGGREGATE, stalledSum));
        gathered += stalledSum;
      }
      // Waiting did not help once, so it is unlikely to help again.
      tries = min(tries, 1u);
    }
  }
  let before = scanSubgroups(subgroup, gathered).total;
  if (thread == 0u) { publish(tile, TileState(INCLUSIVE_PREFIX, before + ownSum)); }
  // Thread 0 must have rejoined its subgroup before the shuffles that follow.
  workgroupBarrier();
  return before;
}
