// Scans each tile in registers, starting from the sum of the tiles before it.
import constants::{QUADS, THREADS};
import package::primitives::scan_input::{Extent, TILE_QUADS, input, params, readExtent, sumOf, sumQuads};
import package::primitives::scan_lookback::lookBack;
import package::primitives::workgroup::{
  Subgroup, Thread, numberSubgroup, scanInSubgroup, scanSubgroups, scanThreads, workgroupIndex
};

@if(SUBGROUPS) enable subgroups;

@if(!LOOK_BACK) @group(0) @binding(3) var<storage, read_write> tileSums: array<vec4u>;
// Its last word, as with `countBuffer`.
@group(0) @binding(4) var<storage, read_write> total: array<u32>;
// An array of vectors cannot reach the end of a buffer whose size is no multiple of 16.
@group(0) @binding(5) var<storage, read_write> inputTail: array<u32>;
@if(!IN_PLACE) @group(0) @binding(6) var<storage, read_write> output: array<vec4u>;
@if(!IN_PLACE) @group(0) @binding(7) var<storage, read_write> outputTail: array<u32>;

fn storeQuad(index: u32, quad: vec4u) {
  @if(IN_PLACE) { input[index] = quad; }
  @else { output[index] = quad; }
}

fn loadValue(index: u32) -> u32 {
  if (index / 4u < params.boundQuads) { return input[index / 4u][index % 4u]; }
  return inputTail[index - 4u * params.boundQuads];
}

fn storeValue(index: u32, value: u32) {
  if (index / 4u < params.boundQuads) {
    @if(IN_PLACE) { input[index / 4u][index % 4u] = value; }
    @else { output[index / 4u][index % 4u] = value; }
  } else {
    @if(IN_PLACE) { inputTail[index - 4u * params.boundQuads] = value; }
    @else { outputTail[index - 4u * params.boundQuads] = value; }
  }
}

fn scanQuad(quad: vec4u, before: u32) -> vec4u {
  let exclusive = before + vec4u(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
  return exclusive + quad * params.inclusive;
}

// Reads four tiles at a time, with no branch, so that they wait for memory together.
@if(!LOOK_BACK && !IN_PLACE)
fn sumInputBefore(subgroup: Subgroup, thread: u32, tile: u32) -> u32 {
  var sums = vec4u();
  for (var done = 0u; done < tile; done += 4u) {
    sums += shareOfTile(thread, done, tile) + shareOfTile(thread, done + 1u, tile);
    sums += shareOfTile(thread, done + 2u, tile) + shareOfTile(thread, done + 3u, tile);
  }
  return scanSubgroups(subgroup, sumOf(sums)).total;
}

// Nothing for a tile from `end` on.
@if(!LOOK_BACK && !IN_PLACE)
fn shareOfTile(thread: u32, tile: u32, end: u32) -> vec4u {
  return sumQuads(min(tile, end - 1u) * TILE_QUADS + thread) & vec4u(select(0u, ~0u, tile < end));
}

// Up to four tiles a thread are added up here, which saves the dispatch that would scan their sums.
@if(!LOOK_BACK)
fn sumTilesBefore(subgroup: Subgroup, thread: u32, tile: u32) -> u32 {
  if (tile == 0u) { return 0u; }
  @if(!IN_PLACE)
  if (params.direct != 0u) { return sumInputBefore(subgroup, thread, tile); }
  if (params.sumsScanned != 0u) { return tileSums[tile / 4u][tile % 4u]; }
  var sums = vec4u();
  if (4u * thread < tile) { sums = select(sums, tileSums[thread], 4u * thread + vec4u(0u, 1u, 2u, 3u) < vec4u(tile)); }
  return scanSubgroups(subgroup, sumOf(sums)).total;
}

// Scans the values after the last tile, and returns their sum.
fn scanRest(subgroup: Subgroup, extent: Extent, before: u32) -> u32 {
  let first = 4u * (extent.quads + subgroup.first + subgroup.lane);
  let length = min(4u, extent.count - min(first, extent.count));
  var quad = vec4u();
  for (var i = 0u; i < length; i++) { quad = select(quad, vec4(loadValue(first + i)), vec4(0, 1, 2, 3) == vec4(i)); }
  let sums = scanThreads(subgroup, sumOf(quad));
  let scanned = scanQuad(quad, before + sums.before);
  for (var i = 0u; i < length; i++) { storeValue(first + i, scanned[i]); }
  return sums.total;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) size: vec3u, thread: Thread) {
  let extent = readExtent(thread.index);
  let tile = workgroupIndex(id, size);
  if (tile > extent.lastTile) { return; }

  // A subgroup takes a contiguous piece of the tile, a quad to each lane at a time, so that its loads coalesce.
  let subgroup = numberSubgroup(thread);
  let first = tile * TILE_QUADS + subgroup.first * QUADS + subgroup.lane;
  var quads: array<vec4u, QUADS>;
  for (var k = 0u; k < QUADS; k++) {
    let index = first + k * subgroup.size;
    // With no branch between them, all the loads are in flight at once.
    quads[k] = input[min(index, max(extent.quads, 1u) - 1u)] & vec4u(select(0u, ~0u, index < extent.quads));
  }
  var tilesBefore = 0u;
  @if(!LOOK_BACK) { tilesBefore = sumTilesBefore(subgroup, thread.index, tile); }
  var own = 0u;
  for (var k = 0u; k < QUADS; k++) { own += sumOf(quads[k]); }
  let inTile = scanSubgroups(subgroup, own);
  @if(LOOK_BACK) { tilesBefore = lookBack(subgroup, thread.index, tile, inTile.total); }

  var before = tilesBefore + inTile.before;
  for (var k = 0u; k < QUADS; k++) {
    let index = first + k * subgroup.size;
    let row = scanInSubgroup(subgroup, sumOf(quads[k]));
    if (index < extent.quads) { storeQuad(index, scanQuad(quads[k], before + row.before)); }
    before += row.total;
  }

  if (tile == extent.lastTile) {
    var sum = tilesBefore + inTile.total;
    if (extent.count > 4u * extent.quads) { sum += scanRest(subgroup, extent, sum); }
    if (thread.index == 0u) { total[arrayLength(&total) - 1u] = sum; }
  }
}
