// Sums over a workgroup. A team is a subgroup, or a single thread where there are no subgroups.
import constants::THREADS;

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

// Teams seated in the upper half, threads in the lower.
@if(SUBGROUPS) var<workgroup> seated: atomic<u32>;
var<workgroup> teamSums: array<u32, THREADS>;

// WGSL does not say which threads share a subgroup, so each subgroup draws its place. Call once.
fn takeSeat(thread: u32) -> Seat {
  @if(SUBGROUPS) {
    let size = subgroupAdd(1u);
    let lane = subgroupExclusiveAdd(1u);
    var ticket = 0u;
    if (lane == 0u) { ticket = atomicAdd(&seated, 0x10000u + size); }
    ticket = subgroupBroadcastFirst(ticket);
    return Seat(ticket >> 16u, size, lane, ticket & 0xffffu);
  }
  @else {
    return Seat(thread, 1u, 0u, thread);
  }
}

fn scanInTeam(value: u32) -> Sums {
  @if(SUBGROUPS) { return Sums(subgroupExclusiveAdd(value), subgroupAdd(value)); }
  @else { return Sums(0u, value); }
}

// The sum of `value` over the teams before this one, and over the whole workgroup.
@if(SUBGROUPS)
fn scanTeams(seat: Seat, value: u32) -> Sums {
  let own = subgroupAdd(value);
  if (seat.lane == 0u) { teamSums[seat.team] = own; }
  workgroupBarrier();
  let teams = atomicLoad(&seated) >> 16u;
  var sums = vec2u();
  for (var team = seat.lane; team < teams; team += seat.teamSize) {
    sums += vec2u(select(0u, teamSums[team], team < seat.team), teamSums[team]);
  }
  workgroupBarrier();
  sums = subgroupAdd(sums);
  return Sums(sums.x, sums.y);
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
  return Sums(teams.before + scanInTeam(value).before, teams.total);
}
