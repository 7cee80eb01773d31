// A workgroup for each digit turns that digit's count in each chunk into the place where the chunk's keys go.
import constants::{CHUNKS_EACH, DIGITS, THREADS};
import package::primitives::sort_keys::{chunkTable, isCopy, isSkipped, params};
import package::primitives::workgroup::{Thread, scanInSubgroup, scanSubgroups, numberSubgroup};

@if(SUBGROUPS) enable subgroups;

@group(0) @binding(5) var<storage, read> digitOffsets: array<u32, 4u * DIGITS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, thread: Thread) {
  if (isSkipped(0u) || isCopy()) { return; }
  let digit = id.x;
  let subgroup = numberSubgroup(thread);
  let first = subgroup.first * CHUNKS_EACH + subgroup.lane;
  var counts: array<u32, CHUNKS_EACH>;
  for (var k = 0u; k < CHUNKS_EACH; k++) {
    let chunk = first + k * subgroup.size;
    counts[k] = select(0u, chunkTable[digit * params.chunks + min(chunk, params.chunks - 1u)], chunk < params.chunks);
  }
  var own = 0u;
  for (var k = 0u; k < CHUNKS_EACH; k++) { own += counts[k]; }
  var offset = digitOffsets[params.byte * DIGITS + digit] + scanSubgroups(subgroup, own).before;
  for (var k = 0u; k < CHUNKS_EACH; k++) {
    let chunk = first + k * subgroup.size;
    let row = scanInSubgroup(subgroup, counts[k]);
    if (chunk < params.chunks) { chunkTable[digit * params.chunks + chunk] = offset + row.before; }
    offset += row.total;
  }
}
