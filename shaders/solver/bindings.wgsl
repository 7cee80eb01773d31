import constants::{FORCES, MATERIALS};
import package::grid::blocks::{BlockList, TILE_NODES, TileList};
import package::grid::layout::Census;
import package::solver::layout::{Clock, Force, Frame, Material, Part, Tally, Wall};

struct World {
  clock: Clock,
  walls: array<Wall>,
}

struct Books {
  tally: Tally,
  // What particles put on each wall in this substep.
  ledger: array<atomic<u32>>,
}

const NONE = 0xffffffffu;

@group(1) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(1) var<uniform> materials: array<Material, MATERIALS>;
@group(1) @binding(2) var<uniform> forces: array<Force, FORCES>;

@group(0) @binding(3) var<storage, read_write> census: Census;
@group(0) @binding(7) var<storage, read> tiles: TileList;
@group(0) @binding(8) var<storage, read> blocks: BlockList;
// Velocity, and the share of the node's space that particles fill.
@if(UPDATES_GRID) @group(0) @binding(9) var<storage, read_write> nodes: array<vec4f>;
@else @group(0) @binding(9) var<storage, read> nodes: array<vec4f>;
// Each tile's fixed-point sums of weight × velocity and of weight, corner by corner, and then its notes.
@if(UPDATES_GRID) @group(0) @binding(10) var<storage, read> sums: array<vec4i>;
@else @group(0) @binding(10) var<storage, read_write> sums: array<vec4i>;
@if(WRITES_WORLD) @group(0) @binding(11) var<storage, read_write> world: World;
@else @group(0) @binding(11) var<storage, read> world: World;
@group(0) @binding(12) var<storage, read> parts: array<Part>;
@group(0) @binding(13) var<storage, read_write> books: Books;

const TILE_STRIDE = TILE_NODES + 8;

// What one unit of the sums is worth as momentum, mass and fill. Zero in all but the last tile of a group.
const NOTE_UNITS = TILE_NODES;
// The velocity that the sums are relative to, and the lines that were touched: only where they cross are there sums.
const NOTE_REFERENCE = TILE_NODES + 1;
// The most that a particle scattered. Even and odd substeps take turns, as tiles read their siblings' last one.
const NOTE_PEAK = TILE_NODES + 2;

fn note(tile: u32, which: u32) -> vec4f {
  return bitcast<vec4f>(sums[tile * TILE_STRIDE + which]);
}
