// Decoupled look-back (Merrill and Garland 2016) with a fallback (Smith, Levien and Owens 2025): a workgroup that
// waits too long for an earlier tile sums that tile itself, so none depends on the progress of another.
import constants::{PATIENCE, WINDOW};
import package::primitives::scan_input::sumTile;
import package::primitives::team::{Seat, scanTeams};

// What is known of a tile. It only ever rises.
const NOTHING = 0u;
const OWN_SUM = 1u;
const RUNNING_SUM = 2u;

// WGSL has no 64-bit atomics and no ordering between workgroups. So a tile has two words, each with half of the sum
// and its own copy of the kind, and a reader believes them only when the kinds agree.
@group(0) @binding(3) var<storage, read_write> tileStates: array<atomic<u32>>;

struct TileState {
  kind: u32,
  sum: u32,
}

// The nearest tile of the window with no OWN_SUM, as `stopCode` gives it. Zero when there is none.
var<workgroup> nearestStop: atomic<u32>;
var<workgroup> sharedStop: u32;

fn stopCode(distance: u32, kind: u32) -> u32 {
  return ((WINDOW - distance) << 2u) | kind;
}

fn publish(tile: u32, state: TileState) {
  atomicMax(&tileStates[2u * tile], (state.kind << 16u) | (state.sum & 0xffffu));
  atomicMax(&tileStates[2u * tile + 1u], (state.kind << 16u) | (state.sum >> 16u));
}

fn poll(tile: u32, tries: u32) -> TileState {
  for (var i = 0u; i < tries; i++) {
    let low = atomicLoad(&tileStates[2u * tile]);
    let high = atomicLoad(&tileStates[2u * tile + 1u]);
    let kind = low >> 16u;
    if (kind != NOTHING && kind == high >> 16u) { return TileState(kind, (high << 16u) | (low & 0xffffu)); }
  }
  return TileState(NOTHING, 0u);
}

// The sum of all tiles before `tile`. Each round looks at WINDOW tiles at once, a thread to each.
fn lookBack(seat: Seat, thread: u32, tile: u32, ownSum: u32) -> u32 {
  if (thread == 0u) { publish(tile, TileState(OWN_SUM, ownSum)); }
  var gathered = 0u;
  var tries = PATIENCE;
  var remaining = tile;
  while (remaining > 0u) {
    var state = TileState(OWN_SUM, 0u);
    if (thread < min(WINDOW, remaining)) { state = poll(remaining - 1u - thread, tries); }
    if (state.kind != OWN_SUM) { atomicMax(&nearestStop, stopCode(thread, state.kind)); }
    workgroupBarrier();
    if (thread == 0u) { sharedStop = atomicExchange(&nearestStop, 0u); }
    let stop = workgroupUniformLoad(&sharedStop);
    let distance = WINDOW - (stop >> 2u);
    if (thread <= distance) { gathered += state.sum; }
    if ((stop & 3u) == RUNNING_SUM) { break; }
    remaining -= min(distance, remaining);
    if (stop != 0u) {
      remaining--;
      let stalledSum = sumTile(seat, remaining);
      if (thread == 0u) {
        publish(remaining, TileState(OWN_SUM, stalledSum));
        gathered += stalledSum;
      }
      // Waiting did not help once, so it is unlikely to help again.
      tries = min(tries, 1u);
    }
  }
  let before = scanTeams(seat, gathered).total;
  if (thread == 0u) { publish(tile, TileState(RUNNING_SUM, before + ownSum)); }
  // Thread 0 must have rejoined its subgroup before the shuffles that follow.
  workgroupBarrier();
  return before;
}
