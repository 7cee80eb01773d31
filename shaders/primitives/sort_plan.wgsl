// One workgroup turns the four histograms into offsets, and decides which passes run.
import constants::{DIGITS, THREADS};
import package::primitives::count::readCount;
import package::primitives::layout::SortPass;
import package::primitives::sort_keys::params;
import package::primitives::workgroup::{Thread, scanThreads, numberSubgroup};

@if(SUBGROUPS) enable subgroups;

const BUCKETS = 4u * DIGITS / THREADS;

@group(0) @binding(1) var<storage, read_write> plan: array<SortPass, 4>;
@group(0) @binding(4) var<storage, read_write> histograms: array<u32, 4u * DIGITS>;
@group(0) @binding(5) var<storage, read_write> digitOffsets: array<u32, 4u * DIGITS>;

// Set for a byte that all keys share.
var<workgroup> isShared: array<u32, 4>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = readCount(params.count, params.countOnGpu);
  let subgroup = numberSubgroup(thread);
  let first = (subgroup.first + subgroup.lane) * BUCKETS;
  let byte = first / DIGITS;
  var counts: array<u32, BUCKETS>;
  var own = 0u;
  for (var k = 0u; k < BUCKETS; k++) {
    counts[k] = histograms[first + k];
    own += counts[k];
    if (counts[k] == count) { isShared[byte] = 1u; }
  }
  // One scan serves all four histograms, since each sums to the number of keys.
  var offset = scanThreads(subgroup, own).before - byte * count;
  for (var k = 0u; k < BUCKETS; k++) {
    digitOffsets[first + k] = offset;
    offset += counts[k];
    // Ready for the next sort, which saves it a dispatch.
    histograms[first + k] = 0u;
  }

  // Passes are skipped in pairs, so that the keys always end in the buffer where they began.
  if (thread.index < 4u) {
    let skipped = (isShared[thread.index] & isShared[thread.index ^ 1u]) != 0u;
    let chunks = (count + params.chunkKeys - 1u) / params.chunkKeys;
    plan[thread.index] = SortPass(vec3u(select(chunks, 0u, skipped), 1u, 1u), isShared[thread.index], count);
  }
}
