// The hash table of blocks, with ordered linear probing (Shun and Blelloch 2014). A slot keeps the greater of two hashes
// and passes the other on, and the first slot follows from a hash's top bits. So the table ends up sorted, in any order of
// threads and at any size, and a scan of its full slots numbers the blocks.
import constants::{DIM, FIRST_MIXER, FIRST_UNMIXER, KEY_BITS, MOST_PROBES, NONE, SECOND_MIXER, SECOND_UNMIXER};
import package::surface::blocks::{AXES, mesher};
import package::surface::layout::MeshCounters;

const KEY_SHIFTS = KEY_BITS * vec3u(0, 1, 2);
const MIDDLE = i32(1u << (KEY_BITS - 1)) * AXES;

// Zero is free. No block in reach has that key.
@if(INSERTS) @group(0) @binding(2) var<storage, read_write> table: array<atomic<u32>>;
@else @group(0) @binding(2) var<storage, read> table: array<u32>;
@group(0) @binding(3) var<storage, read_write> occupied: array<u32>;
@group(0) @binding(4) var<storage, read> ranks: array<u32>;
@group(0) @binding(5) var<storage, read_write> counters: MeshCounters;

// `place` counts blocks from the origin.
fn hash_of(place: vec3i) -> u32 {
  let mixed = dot(vec3u(place + MIDDLE), vec3u(1) << KEY_SHIFTS) * FIRST_MIXER;
  return (mixed ^ (mixed >> 16)) * SECOND_MIXER;
}

fn place_with(hash: u32) -> vec3i {
  let mixed = hash * SECOND_UNMIXER;
  let key = (mixed ^ (mixed >> 16)) * FIRST_UNMIXER;
  return vec3i((vec3u(key) >> KEY_SHIFTS) & vec3u((1u << KEY_BITS) - 1)) - MIDDLE;
}

fn first_slot(hash: u32) -> u32 {
  return ~hash >> (32 - mesher.table_bits);
}

@if(INSERTS)
fn insert(place: vec3i) {
  var hash = hash_of(place);
  let first = first_slot(hash);
  for (var slot = first; slot < first + MOST_PROBES; slot++) {
    var found = atomicLoad(&table[slot]);
    if found < hash {
      found = atomicMax(&table[slot], hash);
      if found == 0 {
        occupied[slot] = 1;
        return;
      }
    }
    if found == hash {
      return;
    }
    hash = min(hash, found);
  }
  atomicStore(&counters.table_full, 1);
}

@if(!INSERTS)
fn find_block(place: vec3i) -> u32 {
  let hash = hash_of(place);
  var slot = first_slot(hash);
  // The last slot is always free.
  while table[slot] > hash {
    slot++;
  }
  return select(NONE, ranks[slot], table[slot] == hash);
}
