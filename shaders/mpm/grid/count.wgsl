import constants::{ASLEEP, CALM, MATERIALS, MATERIAL_COUNT, NONE, REST, RETIRED, ROWS_EACH, THREADS};
import package::mpm::columns::{particle_position, particle_words, set_binned_word};
import package::mpm::grid::blocks::key_of;
import package::mpm::grid::table::{BUCKET, NOT_ASLEEP, RANK, RESTLESS, activate, counts, grid_counters, rows_to_bin, slots};
import package::mpm::multifield::marks::field_keys_of;
import package::mpm::open::periodic::wrap_particle;
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

// NONE for a particle that is not there.
fn block_key(row: u32) -> u32 {
  let position = particle_position(row);
  return select(key_of(position), NONE, (position.x == RETIRED) | (row >= grid_counters.rows));
}

// A column's length is a multiple of ROWS_EACH. So the rows are read with no branch, and wait for memory together.
fn count_rows(first: u32) {
  let rows = first + vec4u(0, 1, 2, 3);
  @if(PERIODIC)
  for (var row = first; row < min(first + ROWS_EACH, grid_counters.rows); row++) {
    wrap_particle(row);
  }
  var left = vec4u(block_key(rows.x), block_key(rows.y), block_key(rows.z), block_key(rows.w));
  let materials = particle_words(MATERIALS, rows);
  @if(SLEEP) let rests = particle_words(REST, rows);
  @if(MULTIFIELD) let fields = field_keys_of(first);
  @else let fields = vec4u(0);
  var found = vec4u(NONE);
  var ranks = vec4u(0);
  for (var lead = 0u; lead < ROWS_EACH; lead++) {
    if left[lead] == NONE {
      continue;
    }
    let alike = (left == vec4u(left[lead])) & (materials == vec4u(materials[lead])) & (fields == vec4u(fields[lead]));
    let slot = activate(left[lead], fields[lead]);
    if slot != NONE {
      let ones = vec4u(alike);
      let before = vec4u(0, ones.x, ones.x + ones.y, ones.x + ones.y + ones.z);
      let bucket = slot * MATERIAL_COUNT + materials[lead];
      ranks = select(ranks, atomicAdd(&counts[bucket], before.w + ones.w) + before, alike);
      found = select(found, vec4u(bucket), alike);
      @if(SLEEP) {
        let unrest = select(0, RESTLESS, any(alike & (rests < vec4u(CALM)))) | select(0, NOT_ASLEEP, any(alike & (rests < vec4u(ASLEEP))));
        if unrest != 0 && (unrest & ~atomicLoad(&slots[slot].unrest)) != 0 {
          atomicOr(&slots[slot].unrest, unrest);
        }
      }
    }
    left = select(left, vec4u(NONE), alike);
  }
  for (var row = 0u; row < ROWS_EACH; row++) {
    set_binned_word(BUCKET, first + row, found[row]);
    set_binned_word(RANK, first + row, ranks[row]);
  }
}

// Activates each particle's block, and counts the particle there.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if thread.x <= SLEEPING_CLASS {
    atomicStore(&grid_counters.stirred[thread.x % 2], 0);
    atomicStore(&grid_counters.class_tiles[thread.x], 0);
  }
  for (var first = thread.x * ROWS_EACH; first < rows_to_bin(); first += groups.x * THREADS * ROWS_EACH) {
    count_rows(first);
  }
}
