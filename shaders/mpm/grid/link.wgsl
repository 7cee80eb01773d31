import constants::{MATERIAL_COUNT, NONE, TILE_PARTICLES};
import package::mpm::bindings::{frame, world};
import package::mpm::columns::capacity;
import package::mpm::grid::allocate::tiles_in;
import package::mpm::grid::blocks::SLEEPING_COVER;
import package::mpm::grid::layout::ListHead;
import package::mpm::grid::table::{DISTURBED, NOT_ASLEEP, blocks, grid_counters, is_spare_binning, offsets, slots, tiles};
import package::mpm::sleep::rest::{DISTURBED_TILE, FALLING_ASLEEP};
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

const PASSES_TO_A_SORT = 8u;

alias ClassEnds = array<u32, SLEEPING_CLASS + 1>;

fn read_class_ends() -> ClassEnds {
  var ends = ClassEnds();
  var total = 0u;
  for (var size_class = 0u; size_class <= SLEEPING_CLASS; size_class++) {
    total += atomicLoad(&grid_counters.class_tiles[size_class]);
    ends[size_class] = total;
  }
  return ends;
}

// For one thread. Lists that are not ready are empty, so what the other threads put in them does no harm.
fn publish(class_ends: ClassEnds) {
  let block_count = atomicExchange(&grid_counters.blocks, 0);
  let divided_count = atomicExchange(&grid_counters.divided_count, 0);
  let tile_count = class_ends[SLEEPING_CLASS];
  blocks.head = ListHead();
  tiles.head = ListHead();
  world.clock.interval_substeps = 0;
  if is_spare_binning() {
    return;
  }
  world.clock.interval_length = (frame.substeps + grid_counters.interval) / frame.intervals;
  grid_counters.interval++;
  let waits = grid_counters.halted | grid_counters.warned;
  if block_count > capacity.blocks || tile_count > capacity.tiles || waits != 0 {
    grid_counters.failures += 1 - waits;
    grid_counters.stalled++;
    return;
  }
  let live = offsets[capacity.table * MATERIAL_COUNT];
  // While most tiles sleep, the rows are sorted only once that adds little to the work since the last time.
  @if(SLEEP) let in_place = live == grid_counters.rows && 2 * class_ends[SLEEPING_CLASS - 1] < tile_count
    && atomicLoad(&grid_counters.unsorted) / PASSES_TO_A_SORT < live;
  @else let in_place = false;
  if !in_place {
    atomicStore(&grid_counters.unsorted, 0);
  }
  // Liquid that sleeps needs no grid.
  @if(SLEEP && PROJECTION) let listed = select(block_count, 0, class_ends[SLEEPING_CLASS - 1] == 0);
  @else let listed = block_count;
  blocks.head = ListHead(listed, 1, 0, divided_count, class_ends);
  tiles.head = ListHead(class_ends[SLEEPING_CLASS - 1], 1, u32(in_place), 0, class_ends);
  grid_counters.earlier_rows = grid_counters.rows;
  // G2P will write the particles back in block order, without the retired ones.
  grid_counters.rows = live;
  grid_counters.stalled = 0;
}

// The tiles of a block that holds particles.
struct Span {
  first: u32,
  end: u32,
}

fn span_of(slot: u32, class_ends: ClassEnds) -> Span {
  var first = slots[slot].rank;
  for (var size_class = 1u; size_class <= SLEEPING_CLASS; size_class++) {
    first += select(0, class_ends[size_class - 1], slots[slot].size_class == size_class);
  }
  return Span(first, min(first + tiles_in(slot), capacity.tiles));
}

// A block's tiles lie together in order of material, so that the grid adds them up in the same order every time.
fn describe_tiles(slot: u32, key: u32, span: Span) {
  @if(SLEEP) let unrest = atomicExchange(&slots[slot].unrest, 0);
  @if(SLEEP) let falling = (unrest & NOT_ASLEEP) != 0 && slots[slot].size_class == SLEEPING_CLASS;
  var tile = span.first;
  for (var material = 0u; material < MATERIAL_COUNT; material++) {
    let start = offsets[slot * MATERIAL_COUNT + material];
    let end = offsets[slot * MATERIAL_COUNT + material + 1];
    let group_first = tile;
    for (var first = start; first < end && tile < span.end; first += TILE_PARTICLES) {
      let item = &tiles.items[tile];
      (*item).key = key;
      (*item).material = material;
      (*item).first = first;
      (*item).count = min(end - first, TILE_PARTICLES);
      (*item).group_first = group_first;
      (*item).group_particles = end - start;
      @if(SLEEP) { (*item).near_moves |= select(0, DISTURBED_TILE, (unrest & DISTURBED) != 0) | select(0, FALLING_ASLEEP, falling); }
      tile++;
    }
  }
}

// Tells a block's tiles which block they cover at one corner, and tells that block.
fn link_corner(slot: u32, corner: u32, span: Span) {
  let covered = slots[slot].covered[corner];
  if covered == NONE || slots[covered].block >= capacity.blocks {
    return;
  }
  let block = slots[covered].block;
  for (var tile = span.first; tile < span.end; tile++) {
    tiles.items[tile].blocks[corner] = block;
  }
  @if(SLEEP)
  if slots[slot].size_class == SLEEPING_CLASS {
    blocks.items[block].first_tile[corner] = SLEEPING_COVER;
    return;
  }
  blocks.items[block].first_tile[corner] = span.first;
  blocks.items[block].tile_count[corner] = span.end - span.first;
}
