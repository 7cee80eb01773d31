import constants::{MATERIALS, TILE_PARTICLES};
import package::grid::allocate::tiles_in;
import package::grid::columns::capacity;
import package::grid::grades::GRADES;
import package::grid::layout::ListHead;
import package::grid::table::{NONE, blocks, census, offsets, slots, tiles};

alias GradeEnds = array<u32, GRADES>;

fn read_grade_ends() -> GradeEnds {
  var ends = GradeEnds();
  var total = 0u;
  for (var grade = 0u; grade < GRADES; grade++) {
    total += atomicLoad(&census.graded[grade]);
    ends[grade] = total;
  }
  return ends;
}

// For one thread. Lists that are not ready are empty, so what the other threads put in them does no harm.
fn publish(grade_ends: GradeEnds) {
  let block_count = atomicExchange(&census.blocks, 0);
  let tile_count = grade_ends[GRADES - 1];
  if block_count > capacity.blocks || tile_count > capacity.tiles || census.halted != 0 {
    blocks.head = ListHead();
    tiles.head = ListHead();
    census.failures += 1 - census.halted;
    census.stalled++;
    return;
  }
  blocks.head = ListHead(block_count, 1, grade_ends);
  tiles.head = ListHead(tile_count, 1, grade_ends);
  census.earlier_rows = census.rows;
  // The run ends by writing the particles home in block order, without the retired ones.
  census.rows = offsets[capacity.table * MATERIALS];
  census.stalled = 0;
}

// The tiles of a block that holds particles.
struct Span {
  first: u32,
  end: u32,
}

fn span_of(slot: u32, grade_ends: GradeEnds) -> Span {
  var first = slots[slot].drawn;
  for (var grade = 1u; grade < GRADES; grade++) {
    first += select(0, grade_ends[grade - 1], slots[slot].grade == grade);
  }
  return Span(first, min(first + tiles_in(slot), capacity.tiles));
}

// A block's tiles lie together in order of material, so that the grid adds them up in the same order every time.
fn describe_tiles(slot: u32, key: u32, span: Span) {
  var tile = span.first;
  for (var material = 0u; material < MATERIALS; material++) {
    let start = offsets[slot * MATERIALS + material];
    let end = offsets[slot * MATERIALS + material + 1];
    let group_first = tile;
    for (var first = start; first < end && tile < span.end; first += TILE_PARTICLES) {
      let item = &tiles.items[tile];
      (*item).key = key;
      (*item).material = material;
      (*item).first = first;
      (*item).count = min(end - first, TILE_PARTICLES);
      (*item).group_first = group_first;
      (*item).group_particles = end - start;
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
  blocks.items[block].first_tile[corner] = span.first;
  blocks.items[block].tile_count[corner] = span.end - span.first;
  for (var tile = span.first; tile < span.end; tile++) {
    tiles.items[tile].blocks[corner] = block;
  }
}
