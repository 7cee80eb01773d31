// The sparse levels of the multigrid (Setaluri et al. 2014). Each is made of blocks of 64 cells, like the grid itself,
// with cells twice as wide as the level before. One dispatch lists the blocks in a hash table, and a second links them.
// That one also advances the clock, which the grid update reads.
import constants::{KEY_BITS, LEVEL_WORDS, NONE, THREADS};
import package::math::basics::hash;
import package::mpm::bindings::{blocks, frame};
import package::mpm::colliders::motion::advance_clock;
import package::mpm::grid::blocks::{CORNERS, KEY_SHIFTS, NEIGHBOURS, corner_offset, pack_key};
import package::mpm::open::periodic::wrap_block;
import package::mpm::projection::cells::{around_offset, first_block, levels, plan};
import package::mpm::projection::openings::is_near_block;

struct Listed {
  // One more than a marked key, or zero while it is free.
  owner: atomic<u32>,
  block: u32,
}

// All zeros between steps. It has room for every key, even of a level that overflows.
struct LevelTable {
  counts: array<atomic<u32>, LEVEL_WORDS>,
  slots: array<Listed>,
}

@group(0) @binding(64) var<storage, read_write> level_table: LevelTable;

fn coordinates_of(key: u32) -> vec3u {
  return (vec3u(key) >> KEY_SHIFTS) & vec3u((1u << KEY_BITS) - 1);
}

// A level's coordinates are short by a bit for each level before it, and the lowest of those bits marks it.
fn owner_for(level: u32, coordinates: vec3u) -> u32 {
  return 1 + (pack_key(coordinates) | select(0, 1u << (KEY_BITS - level), level > 0));
}

// NONE if another thread has listed it.
fn claim(owner: u32) -> u32 {
  let size = arrayLength(&level_table.slots);
  var slot = hash(owner) % size;
  // naga refuses a function that ends in a loop.
  var claimed = NONE;
  loop {
    let swap = atomicCompareExchangeWeak(&level_table.slots[slot].owner, 0, owner);
    if swap.exchanged || swap.old_value == owner {
      claimed = select(NONE, slot, swap.exchanged);
      break;
    }
    // A weak exchange may fail on a slot that is still empty.
    slot = (slot + u32(swap.old_value != 0)) % size;
  }
  return claimed;
}

fn find_block(level: u32, coordinates: vec3u) -> u32 {
  let owner = owner_for(level, coordinates);
  let size = arrayLength(&level_table.slots);
  for (var slot = hash(owner) % size; all(coordinates < vec3u(1u << (KEY_BITS - level))); slot = (slot + 1) % size) {
    let found = atomicLoad(&level_table.slots[slot].owner);
    if found == owner || found == 0 {
      return select(NONE, level_table.slots[slot].block, found == owner);
    }
  }
  return NONE;
}

fn list_ancestors(finest: u32) {
  var block = finest;
  for (var level = 0u; level < plan.levels; level++) {
    let coordinates = coordinates_of(blocks.items[finest].key) >> vec3u(level);
    let slot = claim(owner_for(level, coordinates));
    if slot == NONE {
      return;
    }
    if level > 0 {
      block = first_block(level) + atomicAdd(&level_table.counts[level], 1);
    }
    if block >= first_block(level + 1) {
      return;
    }
    level_table.slots[slot].block = block;
    levels.items[block].key = pack_key(coordinates);
    @if(PERIODIC) { levels.items[block].level = level; }
  }
}

fn link_block(level: u32, block: u32, link: u32, has_parent: bool) {
  let coordinates = coordinates_of(levels.items[block].key);
  if link < NEIGHBOURS {
    var next = vec3u(vec3i(coordinates) + around_offset(link));
    @if(PERIODIC) { next = wrap_block(next, level); }
    levels.items[block].neighbours[link] = find_block(level, next);
  } else if link == NEIGHBOURS {
    levels.items[block].parent = select(NONE, find_block(level + 1, coordinates / 2), has_parent);
  } else if level > 0 {
    let corner = link - NEIGHBOURS - 1;
    levels.items[block].children[corner] = find_block(level - 1, 2 * coordinates + corner_offset(corner));
  }
}

// A level with more blocks than it has room for is left out whole, with those after it, so that the result still
// repeats. The solve then converges more slowly.
fn link_levels(thread: u32, threads: u32) {
  const EACH = NEIGHBOURS + 1 + CORNERS;
  var count = blocks.head.count;
  for (var level = 0u; level < plan.levels; level++) {
    let next = atomicLoad(&level_table.counts[level + 1]);
    let has_parent = count > 0 && next > 0 && first_block(level + 1) + next <= first_block(level + 2);
    for (var index = thread; index < count * EACH; index += threads) {
      link_block(level, first_block(level) + index / EACH, index % EACH, has_parent);
    }
    if thread == 0 {
      levels.counts[level] = count;
    }
    count = select(0, next, has_parent);
  }
}

fn clear_level_table(thread: u32, threads: u32) {
  for (var slot = thread; slot < arrayLength(&level_table.slots); slot += threads) {
    atomicStore(&level_table.slots[slot].owner, 0);
    if slot < LEVEL_WORDS {
      atomicStore(&level_table.counts[slot], 0);
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  @if(LINKS) {
    link_levels(thread.x, groups.x * THREADS);
    if thread.x == 0 && blocks.head.ready != 0 {
      advance_clock();
    }
  }
  @if(!LINKS)
  for (var block = thread.x; block < blocks.head.count; block += groups.x * THREADS) {
    list_ancestors(block);
    var near = false;
    for (var piece = 0u; piece < frame.piece_count && !near; piece++) {
      near = is_near_block(piece, block);
    }
    levels.items[block].beside_collider = u32(near);
    levels.items[block].beside_liquid = 0;
  }
}
