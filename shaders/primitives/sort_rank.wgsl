// Numbers the keys of each digit in the order of their input, which is what makes the sort stable.
// A logical warp is WARP_SIZE consecutive threads, whatever the subgroup size. It takes a contiguous piece of a tile,
// a row of keys at a time, and has a counter for each digit.
import constants::{DIGITS, KEYS, THREADS, WARP_SIZE, WARPS};

const TILE = THREADS * KEYS;

// The warps' counters, and later the tile in sorted order.
var<workgroup> table: array<atomic<u32>, max(WARPS * DIGITS, TILE)>;

fn counterOf(thread: u32, digit: u32) -> u32 {
  return thread / WARP_SIZE * DIGITS + digit;
}

// Where in the tile a thread's key of this row is.
fn tileIndex(thread: u32, row: u32) -> u32 {
  return (thread / WARP_SIZE * KEYS + row) * WARP_SIZE + thread % WARP_SIZE;
}

// How many keys with this digit the warp has before this one. Matching digits by subgroup ballots is no faster.
fn rankInWarp(thread: u32, digit: u32) -> u32 {
  let counter = counterOf(thread, digit);
  let ownBit = 0x10000u << (thread % WARP_SIZE);
  atomicAdd(&table[counter], ownBit);
  workgroupBarrier();
  let word = atomicLoad(&table[counter]);
  workgroupBarrier();
  // Trades the bit for a count. Additions commute, so the next row need not wait for this.
  atomicAdd(&table[counter], 1u - ownBit);
  return (word & 0xffffu) + countOneBits((word & (ownBit - 1u)) >> 16u);
}
