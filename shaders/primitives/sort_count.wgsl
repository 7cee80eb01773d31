// Counts this pass's digits in each chunk. With ALL_BYTES, the same read builds the histograms of all four bytes.
// A thread has BATCH loads in flight.
import constants::{BATCH, DIGITS, THREADS};
import package::primitives::count::readUniformCount;
import package::primitives::sort_keys::{
  chunkEnd, chunkTable, digitOf, isCopy, isSkipped, keys, params, plannedCount, toOrdered
};

@if(ALL_BYTES) const BYTES = 4u;
@if(!ALL_BYTES) const BYTES = 1u;

@if(ALL_BYTES) @group(0) @binding(4) var<storage, read_write> histograms: array<atomic<u32>, 4u * DIGITS>;

var<workgroup> counts: array<atomic<u32>, BYTES * DIGITS>;

// Short keys would all contend for two counters, so a thread counts runs of equal upper halves.
@if(ALL_BYTES) var<private> runHalf: u32;
@if(ALL_BYTES) var<private> runLength: u32;

@if(ALL_BYTES)
fn endRun() {
  atomicAdd(&counts[2u * DIGITS + (runHalf & 0xffu)], runLength);
  atomicAdd(&counts[3u * DIGITS + (runHalf >> 8u)], runLength);
  runLength = 0u;
}

fn countKey(ordered: u32) {
  atomicAdd(&counts[digitOf(ordered)], 1u);
  @if(ALL_BYTES) {
    let bits = ordered & params.keyMask;
    atomicAdd(&counts[DIGITS + ((bits >> 8u) & 0xffu)], 1u);
    if (bits >> 16u != runHalf) { endRun(); }
    runHalf = bits >> 16u;
    runLength++;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let chunk = id.x;
  @if(!ALL_BYTES) {
    if (isSkipped(chunk) || isCopy()) { return; }
  }
  @if(ALL_BYTES) let end = chunkEnd(chunk, readUniformCount(params.count, params.countOnGpu, thread));
  @if(!ALL_BYTES) let end = chunkEnd(chunk, plannedCount());
  // Such a chunk's entries in the table go stale, but they count only for the chunks after it.
  if (chunk * params.chunkKeys >= end) { return; }
  for (var first = chunk * params.chunkKeys + thread; first < end; first += BATCH * THREADS) {
    var batch: array<u32, BATCH>;
    for (var k = 0u; k < BATCH; k++) { batch[k] = keys[min(first + k * THREADS, end - 1u)]; }
    for (var k = 0u; k < BATCH; k++) {
      if (first + k * THREADS < end) { countKey(toOrdered(batch[k])); }
    }
  }
  @if(ALL_BYTES) { endRun(); }
  workgroupBarrier();

  for (var digit = thread; digit < DIGITS; digit += THREADS) {
    chunkTable[digit * params.chunks + chunk] = atomicLoad(&counts[digit]);
  }
  @if(ALL_BYTES) {
    for (var bucket = thread; bucket < BYTES * DIGITS; bucket += THREADS) {
      let count = atomicLoad(&counts[bucket]);
      if (count != 0u) { atomicAdd(&histograms[bucket], count); }
    }
  }
}
