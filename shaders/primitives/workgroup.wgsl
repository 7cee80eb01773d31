// Prefix sums over a workgroup. On a device with no subgroups, each thread counts as a subgroup of one lane.
// The largest subgroup has 2^LANE_BITS lanes. With VARYING_SUBGROUPS the driver may choose a smaller size.
import constants::{LANE_BITS, THREADS};

struct Subgroup {
  index: u32,
  size: u32,
  lane: u32,
  // `first + lane` numbers the threads of a workgroup so that the lanes of each subgroup are consecutive.
  first: u32,
}

struct Sums {
  before: u32,
  total: u32,
}

// Workgroups are dispatched as a rectangle, because one dimension may hold too few.
fn workgroupIndex(id: vec3u, size: vec3u) -> u32 {
  return id.y * size.x + id.x;
}

struct Thread {
  @builtin(local_invocation_index) index: u32,
  @if(SUBGROUPS) @builtin(subgroup_invocation_id) lane: u32,
}

// Counts the subgroups that have been numbered in its upper 16 bits, and their threads in the lower 16.
@if(SUBGROUPS) var<workgroup> numbered: atomic<u32>;
var<workgroup> subgroupSums: array<u32, THREADS>;

// WGSL does not say which threads share a subgroup, so each subgroup takes its number from a counter. Call once.
fn numberSubgroup(thread: Thread) -> Subgroup {
  @if(SUBGROUPS) {
    var size = 1u << LANE_BITS;
    @if(VARYING_SUBGROUPS) { size = dot(countOneBits(subgroupBallot(true)), vec4u(1u)); }
    var ticket = 0u;
    if (thread.lane == 0u) { ticket = atomicAdd(&numbered, 0x10000u + size); }
    ticket = subgroupBroadcastFirst(ticket);
    return Subgroup(ticket >> 16u, size, thread.lane, ticket & 0xffffu);
  }
  @else {
    return Subgroup(thread.index, 1u, 0u, thread.index);
  }
}

// Uses shuffles, because NVIDIA's driver 580 is slower with subgroupExclusiveAdd and subgroupAdd, and gave wrong sums
// with eight of them in a row.
fn scanInSubgroup(subgroup: Subgroup, value: u32) -> Sums {
  @if(SUBGROUPS) {
    var sum = value;
    for (var bit = 0u; bit < LANE_BITS; bit++) {
      sum += select(0u, subgroupShuffleUp(sum, 1u << bit), subgroup.lane >= (1u << bit));
    }
    return Sums(sum - value, subgroupShuffle(sum, subgroup.size - 1u));
  }
  @else {
    return Sums(0u, value);
  }
}

// The sum of `value` over the subgroups before this one, and over the whole workgroup.
@if(SUBGROUPS)
fn scanSubgroups(subgroup: Subgroup, value: u32) -> Sums {
  let own = scanInSubgroup(subgroup, value).total;
  if (subgroup.lane == 0u) { subgroupSums[subgroup.index] = own; }
  workgroupBarrier();
  var sums = Sums(0u, 0u);
  @if(VARYING_SUBGROUPS) let count = atomicLoad(&numbered) >> 16u;
  @if(!VARYING_SUBGROUPS) let count = THREADS >> LANE_BITS;
  for (var other = 0u; other < count; other++) {
    sums.before += select(0u, subgroupSums[other], other < subgroup.index);
    sums.total += subgroupSums[other];
  }
  workgroupBarrier();
  return sums;
}

const ROW = 16u;
const ROWS = THREADS / ROW;
@if(!SUBGROUPS) var<workgroup> rowSums: array<u32, ROWS>;

@if(!SUBGROUPS)
fn scanSubgroups(subgroup: Subgroup, value: u32) -> Sums {
  subgroupSums[subgroup.index] = value;
  workgroupBarrier();
  if (subgroup.index < ROWS) {
    var sum = 0u;
    for (var column = 0u; column < ROW; column++) {
      let next = subgroupSums[subgroup.index * ROW + column];
      subgroupSums[subgroup.index * ROW + column] = sum;
      sum += next;
    }
    rowSums[subgroup.index] = sum;
  }
  workgroupBarrier();
  var sums = Sums(subgroupSums[subgroup.index], 0u);
  for (var row = 0u; row < ROWS; row++) {
    sums.before += select(0u, rowSums[row], row < subgroup.index / ROW);
    sums.total += rowSums[row];
  }
  return sums;
}

// The sum of `value` over the threads before this one, in the order of `first + lane`, and over the whole workgroup.
fn scanThreads(subgroup: Subgroup, value: u32) -> Sums {
  let across = scanSubgroups(subgroup, value);
  return Sums(across.before + scanInSubgroup(subgroup, value).before, across.total);
}
