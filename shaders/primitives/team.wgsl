// Sums over a workgroup. A team is a subgroup, or a single thread where there are no subgroups.
// The largest subgroup has 2^LANE_BITS lanes. With VARYING_SUBGROUPS the driver may choose a smaller size.
import constants::{LANE_BITS, THREADS};

struct Seat {
  team: u32,
  teamSize: u32,
  lane: u32,
  // `first + lane` numbers the threads of a workgroup so that each team is one run.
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

// Teams seated in the upper half, threads in the lower.
@if(SUBGROUPS) var<workgroup> seated: atomic<u32>;
var<workgroup> teamSums: array<u32, THREADS>;

// WGSL does not say which threads share a subgroup, so each subgroup draws its place. Call once.
fn takeSeat(thread: Thread) -> Seat {
  @if(SUBGROUPS) {
    var size = 1u << LANE_BITS;
    @if(VARYING_SUBGROUPS) { size = dot(countOneBits(subgroupBallot(true)), vec4u(1u)); }
    var ticket = 0u;
    if (thread.lane == 0u) { ticket = atomicAdd(&seated, 0x10000u + size); }
    ticket = subgroupBroadcastFirst(ticket);
    return Seat(ticket >> 16u, size, thread.lane, ticket & 0xffffu);
  }
  @else {
    return Seat(thread.index, 1u, 0u, thread.index);
  }
}

// By shuffles. NVIDIA's driver 580 is slower with subgroupExclusiveAdd and subgroupAdd, and gave wrong sums with
// eight of them in a row.
fn scanInTeam(seat: Seat, value: u32) -> Sums {
  @if(SUBGROUPS) {
    var sum = value;
    for (var bit = 0u; bit < LANE_BITS; bit++) {
      sum += select(0u, subgroupShuffleUp(sum, 1u << bit), seat.lane >= (1u << bit));
    }
    return Sums(sum - value, subgroupShuffle(sum, seat.teamSize - 1u));
  }
  @else {
    return Sums(0u, value);
  }
}

// The sum of `value` over the teams before this one, and over the whole workgroup.
@if(SUBGROUPS)
fn scanTeams(seat: Seat, value: u32) -> Sums {
  let own = scanInTeam(seat, value).total;
  if (seat.lane == 0u) { teamSums[seat.team] = own; }
  workgroupBarrier();
  var sums = Sums(0u, 0u);
  @if(VARYING_SUBGROUPS) let teams = atomicLoad(&seated) >> 16u;
  @if(!VARYING_SUBGROUPS) let teams = THREADS >> LANE_BITS;
  for (var team = 0u; team < teams; team++) {
    sums.before += select(0u, teamSums[team], team < seat.team);
    sums.total += teamSums[team];
  }
  workgroupBarrier();
  return sums;
}

const ROW = 16u;
const ROWS = THREADS / ROW;
@if(!SUBGROUPS) var<workgroup> rowSums: array<u32, ROWS>;

@if(!SUBGROUPS)
fn scanTeams(seat: Seat, value: u32) -> Sums {
  teamSums[seat.team] = value;
  workgroupBarrier();
  if (seat.team < ROWS) {
    var sum = 0u;
    for (var column = 0u; column < ROW; column++) {
      let next = teamSums[seat.team * ROW + column];
      teamSums[seat.team * ROW + column] = sum;
      sum += next;
    }
    rowSums[seat.team] = sum;
  }
  workgroupBarrier();
  var sums = Sums(teamSums[seat.team], 0u);
  for (var row = 0u; row < ROWS; row++) {
    sums.before += select(0u, rowSums[row], row < seat.team / ROW);
    sums.total += rowSums[row];
  }
  return sums;
}

// The sum of `value` over the threads before this one, in the order of seats, and over the whole workgroup.
fn scanThreads(seat: Seat, value: u32) -> Sums {
  let teams = scanTeams(seat, value);
  return Sums(teams.before + scanInTeam(seat, value).before, teams.total);
}
