// Numbers the keys of each digit in the order of their input, which is what makes the sort stable.
// A crew of threads takes one run of a tile, a row of keys at a time, and has a counter for each digit.
import constants::{CREWS, KEYS, THREADS};
import package::primitives::sort_keys::DIGITS;

const TILE = THREADS * KEYS;
// So that one word holds a count and, above it, a bit for each thread of the crew.
const CREW_SIZE = 16u;

// The crews' counters, and later the tile in sorted order.
var<workgroup> table: array<atomic<u32>, max(CREWS * DIGITS, TILE)>;

fn counterOf(thread: u32, digit: u32) -> u32 {
  return thread / CREW_SIZE * DIGITS + digit;
}

// Where in the tile a thread's key of this row is.
fn tileIndex(thread: u32, row: u32) -> u32 {
  return (thread / CREW_SIZE * KEYS + row) * CREW_SIZE + thread % CREW_SIZE;
}

// How many keys with this digit the crew has before this one. Matching digits by subgroup ballots is no faster.
fn rankInCrew(thread: u32, digit: u32) -> u32 {
  let counter = counterOf(thread, digit);
  let ownBit = 0x10000u << (thread % CREW_SIZE);
  atomicAdd(&table[counter], ownBit);
  workgroupBarrier();
  let word = atomicLoad(&table[counter]);
  workgroupBarrier();
  // Trades the bit for a count. Additions commute, so the next row need not wait for this.
  atomicAdd(&table[counter], 1u - ownBit);
  return (word & 0xffffu) + countOneBits((word & (ownBit - 1u)) >> 16u);
}
