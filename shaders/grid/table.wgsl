import package::grid::blocks::{BlockList, KEY_SHIFTS, TileList};
import package::grid::columns::capacity;
import package::grid::layout::Census;
import package::math::basics::hash;

const NONE = 0xffffffffu;
const THREADS = 256u;
// Odd, so that it visits every slot, and past the 64 that neighbours take.
const PROBE_STEP = 67u;

// Columns of `sorted` that binning borrows.
const BUCKET = 0u;
const RANK = 1u;

@group(0) @binding(3) var<storage, read_write> census: Census;
@group(0) @binding(4) var<storage, read_write> keys: array<atomic<u32>>;
// One bucket for each slot of the table and each material, and one for the total: counts, and after the scan offsets.
@if(COUNTS) @group(0) @binding(5) var<storage, read_write> buckets: array<atomic<u32>>;
@else @group(0) @binding(5) var<storage, read_write> buckets: array<u32>;
// For each slot, its place among the tiles of its grade, and how many it has.
@group(0) @binding(6) var<storage, read_write> slot_tiles: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> tiles: TileList;
@group(0) @binding(8) var<storage, read_write> blocks: BlockList;

fn is_full() -> bool {
  return atomicLoad(&census.full) != 0;
}

// Blocks that lie together start from slots that lie together, so that rows and tiles near in space are near in memory.
fn first_slot(key: u32) -> u32 {
  const LOW_BITS = (3u << KEY_SHIFTS.x) | (3u << KEY_SHIFTS.y) | (3u << KEY_SHIFTS.z);
  let within = dot((vec3u(key) >> KEY_SHIFTS) & vec3u(3), vec3u(1, 4, 16));
  return (hash(key & ~LOW_BITS) + within) & (capacity.table - 1);
}

fn list_block(key: u32) {
  let block = atomicAdd(&census.blocks, 1);
  if block < capacity.blocks {
    blocks.items[block].key = key;
  } else {
    atomicStore(&census.full, 1);
  }
}

// The slot of a block, which is added if it is new; NONE once the table is full.
fn touch(key: u32) -> u32 {
  var slot = first_slot(key);
  for (var probes = 0u; probes < capacity.table;) {
    var found = atomicLoad(&keys[slot]);
    if found == NONE {
      if is_full() {
        break;
      }
      let swap = atomicCompareExchangeWeak(&keys[slot], NONE, key);
      if swap.exchanged {
        list_block(key);
        return slot;
      }
      found = swap.old_value;
    }
    if found == key {
      return slot;
    }
    // A weak exchange may fail on a slot that is still empty: try that one again.
    if found != NONE {
      slot = (slot + PROBE_STEP) & (capacity.table - 1);
      probes++;
      if probes % 16 == 0 && is_full() {
        break;
      }
    }
  }
  return NONE;
}

// The table is never over half full when this is called, so the search ends.
fn find(key: u32) -> u32 {
  var slot = first_slot(key);
  var found = atomicLoad(&keys[slot]);
  while found != key && found != NONE {
    slot = (slot + PROBE_STEP) & (capacity.table - 1);
    found = atomicLoad(&keys[slot]);
  }
  return select(NONE, slot, found == key);
}
