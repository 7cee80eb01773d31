// What every sort kernel reads.
import package::primitives::layout::{SortParams, SortPass};

@group(0) @binding(0) var<uniform> params: SortParams;
@group(0) @binding(1) var<storage, read> passes: array<SortPass, 4>;
// Writable, so that keys and values may be ranges of one buffer.
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
// For each digit, a row with an entry for each chunk: first its count, then where its keys go.
@group(0) @binding(3) var<storage, read_write> chunkTable: array<u32>;

fn signMask(bits: u32) -> u32 {
  return bitcast<u32>(bitcast<i32>(bits) >> 31u);
}

fn toOrdered(key: u32) -> u32 {
  return key ^ params.flipAlways ^ (signMask(key) & params.flipNegative);
}

fn fromOrdered(ordered: u32) -> u32 {
  let withSign = ordered ^ params.flipAlways;
  return withSign ^ (signMask(withSign) & params.flipNegative);
}

fn digitOf(ordered: u32) -> u32 {
  let shift = 8u * params.byte;
  return (ordered >> shift) & ((params.keyMask >> shift) & 0xffu);
}

fn chunkEnd(chunk: u32, count: u32) -> u32 {
  return min((chunk + 1u) * params.chunkKeys, count);
}

fn plannedCount() -> u32 {
  return passes[params.byte].count;
}

// Reading the arguments costs far less than an indirect dispatch, which the browser has to validate on the GPU.
fn isSkipped(workgroup: u32) -> bool {
  return workgroup >= passes[params.byte].workgroups.x;
}

fn isCopy() -> bool {
  return passes[params.byte].copyOnly != 0u;
}
