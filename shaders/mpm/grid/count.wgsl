import constants::{MATERIALS, MATERIAL_COUNT, NONE, REST, RETIRED, ROWS_EACH, THREADS};
import package::mpm::columns::{particle_position, particle_word, set_binned_word};
import package::mpm::grid::blocks::key_of;
import package::mpm::grid::table::{BUCKET, RANK, RESTLESS, activate, counts, grid_counters, rows_to_bin, slots};
import package::mpm::multifield::marks::field_key_of;
import package::mpm::open::periodic::wrap_particle;
import package::mpm::sleep::rest::is_calm;
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

// A block's key, a material and a velocity field's key; or NONE for a particle that is not there.
fn bucket_key(row: u32) -> vec3u {
  if row >= grid_counters.rows {
    return vec3u(NONE);
  }
  @if(PERIODIC) { wrap_particle(row); }
  @if(MULTIFIELD) let field_key = field_key_of(row);
  @else let field_key = 0u;
  let position = particle_position(row);
  return vec3u(select(key_of(position), NONE, position.x == RETIRED), particle_word(MATERIALS, row), field_key);
}

fn is_calm_row(row: u32) -> bool {
  return is_calm(particle_word(REST, row));
}

fn count_rows(first: u32) {
  let keys = array(bucket_key(first), bucket_key(first + 1), bucket_key(first + 2), bucket_key(first + 3));
  var left = vec4u(keys[0].x, keys[1].x, keys[2].x, keys[3].x);
  let materials = vec4u(keys[0].y, keys[1].y, keys[2].y, keys[3].y);
  @if(MULTIFIELD) let fields = vec4u(keys[0].z, keys[1].z, keys[2].z, keys[3].z);
  @else let fields = vec4u(0);
  @if(SLEEP) let restless = !vec4(is_calm_row(first), is_calm_row(first + 1), is_calm_row(first + 2), is_calm_row(first + 3));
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
      @if(SLEEP)
      if any(alike & restless) && atomicLoad(&slots[slot].unrest) == 0 {
        atomicStore(&slots[slot].unrest, RESTLESS);
      }
    }
    left = select(left, vec4u(NONE), alike);
  }
  // A column's length is a multiple of ROWS_EACH.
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
