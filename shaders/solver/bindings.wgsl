import constants::{FORCES, MATERIALS};
import package::grid::blocks::{BlockList, TileList};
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
@if(WRITES_WORLD) @group(0) @binding(11) var<storage, read_write> world: World;
@else @group(0) @binding(11) var<storage, read> world: World;
@group(0) @binding(12) var<storage, read> parts: array<Part>;
@group(0) @binding(13) var<storage, read_write> books: Books;
