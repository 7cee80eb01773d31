import constants::BANK_TILES;
import package::grid::blocks::TILE_NODES;

// Each tile's fixed-point sums of weight × velocity and of weight, corner by corner, and then its notes. Tiles that one
// binding cannot hold go on in more.
@if(UPDATES_GRID) @group(0) @binding(10) var<storage, read> sums: array<vec4i>;
@else @group(0) @binding(10) var<storage, read_write> sums: array<vec4i>;
@if(SUMS_1) @group(0) @binding(38) var<storage, read_write> sums_1: array<vec4i>;
@if(SUMS_2) @group(0) @binding(39) var<storage, read_write> sums_2: array<vec4i>;
@if(SUMS_3) @group(0) @binding(40) var<storage, read_write> sums_3: array<vec4i>;

const TILE_STRIDE = TILE_NODES + 8;

// What one unit of the sums is worth as momentum, mass and fill. Then the tiles in the group, which share them.
const NOTE_UNITS = TILE_NODES;
// The velocity that the sums are relative to, and the lines that were touched: only where they cross are there sums.
const NOTE_REFERENCE = TILE_NODES + 1;
// The most that a particle scattered. Even and odd substeps take turns, as tiles read their siblings' last one.
const NOTE_PEAK = TILE_NODES + 2;

fn sum_at(tile: u32, index: u32) -> vec4i {
  @if(SUMS_3)
  if tile >= 3 * BANK_TILES {
    return sums_3[(tile - 3 * BANK_TILES) * TILE_STRIDE + index];
  }
  @if(SUMS_2)
  if tile >= 2 * BANK_TILES {
    return sums_2[(tile - 2 * BANK_TILES) * TILE_STRIDE + index];
  }
  @if(SUMS_1)
  if tile >= BANK_TILES {
    return sums_1[(tile - BANK_TILES) * TILE_STRIDE + index];
  }
  return sums[tile * TILE_STRIDE + index];
}

fn set_sum(tile: u32, index: u32, sum: vec4i) {
  @if(SUMS_3)
  if tile >= 3 * BANK_TILES {
    sums_3[(tile - 3 * BANK_TILES) * TILE_STRIDE + index] = sum;
    return;
  }
  @if(SUMS_2)
  if tile >= 2 * BANK_TILES {
    sums_2[(tile - 2 * BANK_TILES) * TILE_STRIDE + index] = sum;
    return;
  }
  @if(SUMS_1)
  if tile >= BANK_TILES {
    sums_1[(tile - BANK_TILES) * TILE_STRIDE + index] = sum;
    return;
  }
  sums[tile * TILE_STRIDE + index] = sum;
}

fn note(tile: u32, which: u32) -> vec4f {
  return bitcast<vec4f>(sum_at(tile, which));
}

fn write_note(tile: u32, which: u32, value: vec4f) {
  set_sum(tile, which, bitcast<vec4i>(value));
}
