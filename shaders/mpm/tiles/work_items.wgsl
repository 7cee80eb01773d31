import constants::TILE_THREADS;
import package::mpm::bindings::{materials, tiles};
import package::mpm::tiles::size_classes::{FIRST_SMALL_CLASS, SIZE_CLASSES, most_in_class};

// All that workgroup memory has room for.
const MAX_BATCH_TILES = 12u;

// What a workgroup does at one time: one tile, or a batch of small tiles with a thread for each particle.
struct WorkItem {
  first: u32,
  // None past the last work item.
  tiles: u32,
  batched: bool,
  // Threads to a tile, as a power of two.
  width_bits: u32,
}

// A thread's place in a work item.
struct Lane {
  // Which of the work item's tiles it works on, and which tile that is in the list.
  number: u32,
  tile: u32,
  // Its first particle in that tile, and how many the tile has. A spare thread finds none.
  index: u32,
  count: u32,
}

// The velocity field that a tile's particles move with.
fn field_of(tile: u32) -> u32 {
  @if(SLIP) { return materials[tiles.items[tile].material].field; }
  @else { return 0; }
}

fn class_end(size_class: u32) -> u32 {
  // A binning interval that is halted has its count cleared.
  return min(tiles.head.class_ends[size_class], tiles.head.count);
}

fn work_item_at(index: u32) -> WorkItem {
  var first = class_end(FIRST_SMALL_CLASS - 1);
  if index < first {
    return WorkItem(index, 1, false, 31);
  }
  var work: WorkItem;
  var first_item = first;
  for (var size_class = FIRST_SMALL_CLASS; size_class < SIZE_CLASSES; size_class++) {
    let batch_tiles = min(TILE_THREADS / most_in_class(size_class), MAX_BATCH_TILES);
    let end = class_end(size_class);
    if index >= first_item {
      let tile = min(first + (index - first_item) * batch_tiles, end);
      work = WorkItem(tile, min(batch_tiles, end - tile), true, firstTrailingBit(most_in_class(size_class)));
    }
    first_item += (end - first + batch_tiles - 1) / batch_tiles;
    first = end;
  }
  return work;
}

fn lane_of(work: WorkItem, thread: u32) -> Lane {
  let number = min(thread >> work.width_bits, work.tiles - 1);
  let tile = work.first + number;
  return Lane(number, tile, thread - (number << work.width_bits), tiles.items[tile].count);
}
