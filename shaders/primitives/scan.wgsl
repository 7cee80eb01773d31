const THREADS = 256u;
const ITEMS = 16u;
const TILE = THREADS * ITEMS;

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> tileSums: array<u32>;

var<workgroup> partial: array<u32, THREADS>;

fn inclusiveOverThreads(thread: u32, value: u32) -> u32 {
  var sum = value;
  for (var step = 1u; step < THREADS; step *= 2u) {
    partial[thread] = sum;
    workgroupBarrier();
    if (thread >= step) { sum += partial[thread - step]; }
    workgroupBarrier();
  }
  return sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * TILE + thread * ITEMS;
  let end = min(first + ITEMS, count);
  var own = 0u;
  for (var i = first; i < end; i++) { own += values[i]; }
  let inclusive = inclusiveOverThreads(thread, own);
  @if(REDUCE)
  if (thread == THREADS - 1u) { tileSums[group.x] = inclusive; }
  @if(!REDUCE) {
    var before = 0u;
    for (var i = thread; i < group.x; i += THREADS) { before += tileSums[i]; }
    partial[thread] = inclusiveOverThreads(thread, before);
    workgroupBarrier();
    var sum = partial[THREADS - 1u] + inclusive - own;
    for (var i = first; i < end; i++) {
      let value = values[i];
      values[i] = sum;
      sum += value;
    }
  }
}
