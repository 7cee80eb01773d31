// Numbers the keys of each digit in the order of their input, which is what makes the sort stable.
// A crew of threads takes one run of a tile, a row of keys at a time, and has a counter for each digit.
import constants::{CREWS, KEYS, THREADS};
import package::primitives::sort_keys::DIGITS;
import package::primitives::team::Seat;

const TILE = THREADS * KEYS;

// The crews' counters, and later the tile in sorted order.
var<workgroup> table: array<atomic<u32>, max(CREWS * DIGITS, TILE)>;

// A crew is a subgroup. Ballots find the lanes with the same digit (Adinets and Merrill 2022).
@if(SUBGROUPS)
fn crewOf(seat: Seat) -> Seat {
  return seat;
}

@if(SUBGROUPS && WIDE_SUBGROUPS)
fn countLanes(lanes: vec4u) -> u32 {
  return dot(countOneBits(lanes), vec4u(1u));
}

@if(SUBGROUPS && WIDE_SUBGROUPS)
fn firstLane(lanes: vec4u) -> u32 {
  let firsts = select(firstTrailingBit(lanes) + vec4u(0u, 32u, 64u, 96u), vec4u(128u), lanes == vec4u());
  return min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
}

// The compiler drops the work on the three words that these ignore.
@if(SUBGROUPS && !WIDE_SUBGROUPS)
fn countLanes(lanes: vec4u) -> u32 {
  return countOneBits(lanes.x);
}

@if(SUBGROUPS && !WIDE_SUBGROUPS)
fn firstLane(lanes: vec4u) -> u32 {
  return countOneBits(~lanes.x & (lanes.x - 1u));
}

@if(SUBGROUPS)
fn lanesBelow(invocation: u32) -> vec4u {
  let words = vec4u(0u, 1u, 2u, 3u);
  let word = vec4u(invocation / 32u);
  return select(select(vec4u(), vec4u((1u << (invocation % 32u)) - 1u), words == word), ~vec4u(), words < word);
}

// How many keys with this digit the crew has before this one.
@if(SUBGROUPS)
fn rankInCrew(crew: Seat, invocation: u32, digit: u32) -> u32 {
  var peers = subgroupBallot(true);
  for (var bit = 0u; bit < 8u; bit++) {
    let isSet = (digit & (1u << bit)) != 0u;
    peers &= subgroupBallot(isSet) ^ vec4u(select(~0u, 0u, isSet));
  }
  let peersBefore = countLanes(peers & lanesBelow(invocation));
  var earlierRows = 0u;
  if (peersBefore == 0u) { earlierRows = atomicAdd(&table[crew.team * DIGITS + digit], countLanes(peers)); }
  return subgroupShuffle(earlierRows, firstLane(peers)) + peersBefore;
}

// Without subgroups a crew is 16 threads, so that one word holds a count and, above it, a bit for each lane.
const CREW_SIZE = 16u;

@if(!SUBGROUPS)
fn crewOf(seat: Seat) -> Seat {
  let lane = seat.first % CREW_SIZE;
  return Seat(seat.first / CREW_SIZE, CREW_SIZE, lane, seat.first - lane);
}

@if(!SUBGROUPS)
fn rankInCrew(crew: Seat, invocation: u32, digit: u32) -> u32 {
  let counter = crew.team * DIGITS + digit;
  let laneBit = 0x10000u << crew.lane;
  atomicAdd(&table[counter], laneBit);
  workgroupBarrier();
  let word = atomicLoad(&table[counter]);
  workgroupBarrier();
  // Trades the bit for a count. Additions commute, so the next row need not wait for this.
  atomicAdd(&table[counter], 1u - laneBit);
  return (word & 0xffffu) + countOneBits((word & (laneBit - 1u)) >> 16u);
}
