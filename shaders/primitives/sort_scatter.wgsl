// Moves each chunk's keys to their places for one byte. A tile is sorted in workgroup memory first, so that the keys
// of a digit are written side by side.
import constants::{DIGITS, KEYS, THREADS, WARPS};
import package::primitives::sort_keys::{
  chunkEnd, chunkTable, digitOf, fromOrdered, isCopy, isSkipped, keys, params, plannedCount, toOrdered
};
import package::primitives::sort_rank::{TILE, counterOf, rankInWarp, table, tileIndex};
import package::primitives::workgroup::{Subgroup, Thread, scanThreads, numberSubgroup};

@if(SUBGROUPS) enable subgroups;

const OWN_DIGITS = (DIGITS + THREADS - 1u) / THREADS;

@group(0) @binding(4) var<storage, read> digitOffsets: array<u32, 4u * DIGITS>;
@group(0) @binding(5) var<storage, read_write> sortedKeys: array<u32>;
@if(VALUES) @group(0) @binding(6) var<storage, read_write> values: array<u32>;
@if(VALUES) @group(0) @binding(7) var<storage, read_write> sortedValues: array<u32>;

// Where the chunk's next key of each digit goes.
var<workgroup> nextPlace: array<u32, DIGITS>;
// Added to a key's slot in the sorted tile, gives its place in the output.
var<workgroup> slotToPlace: array<u32, DIGITS>;

fn firstPlace(digit: u32, chunk: u32) -> u32 {
  let row = digit * params.chunks;
  if (params.chunksScanned != 0u) { return chunkTable[row + chunk]; }
  var place = digitOffsets[params.byte * DIGITS + digit];
  for (var earlier = 0u; earlier < chunk; earlier++) { place += chunkTable[row + earlier]; }
  return place;
}

// Turns each warp's count of a digit into the slot of its first such key.
fn countsToSlots(subgroup: Subgroup) {
  let firstDigit = (subgroup.first + subgroup.lane) * OWN_DIGITS;
  var own = 0u;
  if (firstDigit < DIGITS) {
    for (var k = 0u; k < OWN_DIGITS; k++) {
      for (var warp = 0u; warp < WARPS; warp++) { own += atomicLoad(&table[warp * DIGITS + firstDigit + k]); }
    }
  }
  var slot = scanThreads(subgroup, own).before;
  if (firstDigit < DIGITS) {
    for (var k = 0u; k < OWN_DIGITS; k++) {
      let digit = firstDigit + k;
      let shift = nextPlace[digit] - slot;
      for (var warp = 0u; warp < WARPS; warp++) { slot += atomicExchange(&table[warp * DIGITS + digit], slot); }
      slotToPlace[digit] = shift;
      nextPlace[digit] = shift + slot;
    }
  }
}

fn scatterTile(subgroup: Subgroup, thread: u32, start: u32, length: u32) {
  var items: array<u32, KEYS>;
  for (var k = 0u; k < KEYS; k++) { items[k] = keys[start + min(tileIndex(thread, k), length - 1u)]; }
  for (var counter = thread; counter < WARPS * DIGITS; counter += THREADS) { atomicStore(&table[counter], 0u); }
  workgroupBarrier();

  var slots: array<u32, KEYS>;
  for (var k = 0u; k < KEYS; k++) {
    // Padding sorts after every key, into slots that are never written out.
    items[k] = select(~0u, toOrdered(items[k]), tileIndex(thread, k) < length);
    slots[k] = rankInWarp(thread, digitOf(items[k]));
  }
  workgroupBarrier();
  countsToSlots(subgroup);
  workgroupBarrier();
  for (var k = 0u; k < KEYS; k++) { slots[k] += atomicLoad(&table[counterOf(thread, digitOf(items[k]))]); }
  workgroupBarrier();
  for (var k = 0u; k < KEYS; k++) { atomicStore(&table[slots[k]], items[k]); }
  @if(VALUES) {
    for (var k = 0u; k < KEYS; k++) { items[k] = values[start + min(tileIndex(thread, k), length - 1u)]; }
  }
  workgroupBarrier();

  var places: array<u32, KEYS>;
  for (var k = 0u; k < KEYS; k++) {
    let slot = k * THREADS + thread;
    let ordered = atomicLoad(&table[slot]);
    places[k] = slotToPlace[digitOf(ordered)] + slot;
    if (slot < length) { sortedKeys[places[k]] = fromOrdered(ordered); }
  }
  @if(VALUES) {
    workgroupBarrier();
    for (var k = 0u; k < KEYS; k++) { atomicStore(&table[slots[k]], items[k]); }
    workgroupBarrier();
    for (var k = 0u; k < KEYS; k++) {
      let slot = k * THREADS + thread;
      if (slot < length) { sortedValues[places[k]] = atomicLoad(&table[slot]); }
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, invocation: Thread) {
  let thread = invocation.index;
  let chunk = id.x;
  if (isSkipped(chunk)) { return; }
  let begin = chunk * params.chunkKeys;
  let end = chunkEnd(chunk, plannedCount());
  if (isCopy()) {
    for (var i = begin + thread; i < end; i += THREADS) {
      sortedKeys[i] = keys[i];
      @if(VALUES) { sortedValues[i] = values[i]; }
    }
    return;
  }

  for (var digit = thread; digit < DIGITS; digit += THREADS) { nextPlace[digit] = firstPlace(digit, chunk); }
  let subgroup = numberSubgroup(invocation);
  for (var start = begin; start < end; start += TILE) {
    scatterTile(subgroup, thread, start, min(TILE, end - start));
  }
}
