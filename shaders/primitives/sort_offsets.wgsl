// A workgroup for each digit turns that digit's count in each chunk into the place where the chunk's keys go.
import constants::{CHUNKS_EACH, THREADS};
import package::primitives::sort_keys::{DIGITS, chunkTable, isCopy, isSkipped, params};
import package::primitives::team::{Thread, scanInTeam, scanTeams, takeSeat};

@if(SUBGROUPS) enable subgroups;

@group(0) @binding(5) var<storage, read> digitOffsets: array<u32, 4u * DIGITS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, thread: Thread) {
  if (isSkipped(0u) || isCopy()) { return; }
  let digit = id.x;
  let seat = takeSeat(thread);
  let first = seat.first * CHUNKS_EACH + seat.lane;
  var counts: array<u32, CHUNKS_EACH>;
  for (var k = 0u; k < CHUNKS_EACH; k++) {
    let chunk = first + k * seat.teamSize;
    counts[k] = select(0u, chunkTable[digit * params.chunks + min(chunk, params.chunks - 1u)], chunk < params.chunks);
  }
  var own = 0u;
  for (var k = 0u; k < CHUNKS_EACH; k++) { own += counts[k]; }
  var offset = digitOffsets[params.byte * DIGITS + digit] + scanTeams(seat, own).before;
  for (var k = 0u; k < CHUNKS_EACH; k++) {
    let chunk = first + k * seat.teamSize;
    let row = scanInTeam(seat, counts[k]);
    if (chunk < params.chunks) { chunkTable[digit * params.chunks + chunk] = offset + row.before; }
    offset += row.total;
  }
}
