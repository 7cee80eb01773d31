import constants::{FORCES, MATERIAL_COUNT};
import package::mpm::colliders::layout::{Collider, Piece};
import package::mpm::grid::blocks::{BlockList, TileList};
import package::mpm::grid::layout::GridCounters;
import package::mpm::layout::{Clock, Counters, Force, Frame, Material};

struct World {
  clock: Clock,
  colliders: array<Collider>,
}

struct Totals {
  counters: Counters,
  // What particles put on each collider in this substep.
  impulses: array<atomic<u32>>,
}

@group(1) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(1) var<uniform> materials: array<Material, MATERIAL_COUNT>;
@group(1) @binding(2) var<uniform> forces: array<Force, FORCES>;

@group(0) @binding(3) var<storage, read_write> grid_counters: GridCounters;
@group(0) @binding(7) var<storage, read> tiles: TileList;
@group(0) @binding(8) var<storage, read> blocks: BlockList;
// Velocity, and the share of the node's space that particles fill.
@if(UPDATES_GRID) @group(0) @binding(9) var<storage, read_write> nodes: array<vec4f>;
@else @group(0) @binding(9) var<storage, read> nodes: array<vec4f>;
@if(WRITES_WORLD) @group(0) @binding(11) var<storage, read_write> world: World;
@else @group(0) @binding(11) var<storage, read> world: World;
@group(0) @binding(12) var<storage, read> pieces: array<Piece>;
@group(0) @binding(13) var<storage, read_write> totals: Totals;
