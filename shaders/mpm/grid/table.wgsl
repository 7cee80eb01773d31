// The hash table of active blocks, with open addressing.
import constants::NONE;
import package::math::basics::hash;
import package::mpm::bindings::frame;
import package::mpm::columns::capacity;
import package::mpm::grid::blocks::{BlockList, CORNERS, KEY_SHIFTS, TileList};
import package::mpm::grid::layout::{GridCounters, Slot};

const FREE = 0u;
// The bits of a key that tell 4³ neighbouring blocks apart.
const LOW_BITS = (3u << KEY_SHIFTS.x) | (3u << KEY_SHIFTS.y) | (3u << KEY_SHIFTS.z);

// Bits of a slot's `unrest`: it has a particle that is not calm, it or a neighbour has, an active collider is near,
// and it has a particle that has not yet fallen asleep.
const RESTLESS = 1u;
const WOKEN = 2u;
const DISTURBED = 4u;
const NOT_ASLEEP = 8u;

// Columns of `binned` that binning borrows.
const BUCKET = 0u;
const RANK = 1u;

@group(0) @binding(3) var<storage, read_write> grid_counters: GridCounters;
@group(0) @binding(4) var<storage, read_write> slots: array<Slot>;
// One bucket for each slot and each material, and one for the total: their particles, and the scan of those.
@if(COUNTS) @group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
@else @group(0) @binding(5) var<storage, read_write> counts: array<u32>;
@group(0) @binding(6) var<storage, read> offsets: array<u32>;
@group(0) @binding(7) var<storage, read_write> tiles: TileList;
@group(0) @binding(8) var<storage, read_write> blocks: BlockList;

fn is_spare_binning() -> bool {
  return grid_counters.interval >= frame.intervals;
}

fn rows_to_bin() -> u32 {
  return select(grid_counters.rows, 0, is_spare_binning());
}

fn is_full() -> bool {
  return atomicLoad(&grid_counters.blocks) > capacity.blocks;
}

// Blocks that lie together start from slots that lie together, so that rows and tiles near in space are near in memory.
fn first_slot(key: u32) -> u32 {
  let within = dot((vec3u(key) >> KEY_SHIFTS) & vec3u(3), vec3u(1, 4, 16));
  return (hash(key & ~LOW_BITS) + within) & (capacity.table - 1);
}

fn list_block(slot: u32, key: u32, field_key: u32) {
  let block = atomicAdd(&grid_counters.blocks, 1);
  slots[slot].block = block;
  if block < capacity.blocks {
    blocks.items[block].key = key;
    @if(MULTIFIELD) { blocks.items[block].field_key = field_key; }
    for (var corner = 0u; corner < CORNERS; corner++) {
      blocks.items[block].first_tile[corner] = 0;
      blocks.items[block].tile_count[corner] = 0;
    }
  }
}

// The step is odd, so that it visits every slot. Neighbours share it, and stay together. Others do not, or the chains
// of blocks with many fields would run into each other and become one.
fn next_slot(slot: u32, key: u32) -> u32 {
  return (slot + (hash(key | LOW_BITS) | 1)) & (capacity.table - 1);
}

// Whether any field of a block has that bit of `unrest`. Only for a dispatch that adds no block.
fn has_unrest(key: u32, bit: u32) -> bool {
  var slot = first_slot(key);
  for (var probes = 0u; probes < capacity.table; probes++) {
    let found = atomicLoad(&slots[slot].owner);
    if found == key + 1 {
      let has = (atomicLoad(&slots[slot].unrest) & bit) != 0;
      @if(MULTIFIELD) let ends = has;
      @else let ends = true;
      if ends {
        return has;
      }
    }
    if found == FREE || (probes % 16 == 15 && is_full()) {
      break;
    }
    slot = next_slot(slot, key);
  }
  return false;
}

// Whether a slot that has a block's key is for this field of it. Each of the two words is written once, so all threads that
// look for one field end at the same slot. `seen` is its field's word, read early so as to wait for memory with its owner.
fn claim_field(slot: u32, key: u32, field_key: u32, seen: u32) -> bool {
  var found = seen;
  while found == FREE {
    let swap = atomicCompareExchangeWeak(&slots[slot].field, FREE, field_key + 1);
    if swap.exchanged {
      list_block(slot, key, field_key);
    }
    found = select(swap.old_value, field_key + 1, swap.exchanged);
  }
  return found == field_key + 1;
}

fn free_slot(slot: u32) {
  atomicStore(&slots[slot].owner, FREE);
  @if(MULTIFIELD) { atomicStore(&slots[slot].field, FREE); }
}

// The slot of a block, which is added if it is new; NONE once the table is full.
fn activate(key: u32, field_key: u32) -> u32 {
  var slot = first_slot(key);
  for (var probes = 0u; probes < capacity.table;) {
    var found = atomicLoad(&slots[slot].owner);
    @if(MULTIFIELD) let field = atomicLoad(&slots[slot].field);
    if found == FREE {
      if is_full() {
        break;
      }
      let swap = atomicCompareExchangeWeak(&slots[slot].owner, FREE, key + 1);
      @if(!MULTIFIELD)
      if swap.exchanged {
        list_block(slot, key, 0);
      }
      found = select(swap.old_value, key + 1, swap.exchanged);
    }
    @if(MULTIFIELD) let is_own = found == key + 1 && claim_field(slot, key, field_key, field);
    @else let is_own = found == key + 1;
    if is_own {
      return slot;
    }
    // A weak exchange may fail on a slot that is still empty: try that one again.
    if found != FREE {
      slot = next_slot(slot, key);
      probes++;
      if probes % 16 == 0 && is_full() {
        break;
      }
    }
  }
  return NONE;
}
