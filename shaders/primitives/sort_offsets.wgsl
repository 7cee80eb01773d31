// A workgroup for each digit turns that digit's count in each chunk into the place where the chunk's keys go.
import constants::{MAX_CHUNKS, THREADS};
import package::primitives::sort_keys::{DIGITS, chunkTable, isCopy, isSkipped, params};
import package::primitives::team::{scanInTeam, scanTeams, takeSeat};

@if(SUBGROUPS) enable subgroups;

const ROWS = (MAX_CHUNKS + THREADS - 1u) / THREADS;

@group(0) @binding(5) var<storage, read> digitOffsets: array<u32, 4u * DIGITS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (isSkipped(0u) || isCopy()) { return; }
  let digit = id.x;
  let seat = takeSeat(thread);
  let first = seat.first * ROWS + seat.lane;
  var counts: array<u32, ROWS>;
  for (var k = 0u; k < ROWS; k++) {
    let chunk = first + k * seat.teamSize;
    if (chunk < params.chunks) { counts[k] = chunkTable[digit * params.chunks + chunk]; }
  }
  var own = 0u;
  for (var k = 0u; k < ROWS; k++) { own += counts[k]; }
  var offset = digitOffsets[params.byte * DIGITS + digit] + scanTeams(seat, own).before;
  for (var k = 0u; k < ROWS; k++) {
    let chunk = first + k * seat.teamSize;
    let row = scanInTeam(counts[k]);
    if (chunk < params.chunks) { chunkTable[digit * params.chunks + chunk] = offset + row.before; }
    offset += row.total;
  }
}
