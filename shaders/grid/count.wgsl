import constants::{MATERIAL, MATERIALS};
import package::grid::blocks::key_of;
import package::grid::columns::{RETIRED, home_position, home_word, set_sorted_word};
import package::grid::grades::GRADES;
import package::grid::table::{BUCKET, NONE, RANK, THREADS, census, counts, touch};

// Rows are still in the order of the last binning, so neighbours mostly share a bucket, and can share an atomic.
const ROWS_EACH = 4u;

// A key and a material, or NONE for a particle that is not there.
fn home_of(row: u32) -> vec2u {
  if row >= census.rows {
    return vec2u(NONE);
  }
  let position = home_position(row);
  return vec2u(select(key_of(position), NONE, position.x == RETIRED), home_word(MATERIAL, row));
}

fn count_rows(first: u32) {
  let homes = array(home_of(first), home_of(first + 1), home_of(first + 2), home_of(first + 3));
  var left = vec4u(homes[0].x, homes[1].x, homes[2].x, homes[3].x);
  let materials = vec4u(homes[0].y, homes[1].y, homes[2].y, homes[3].y);
  var found = vec4u(NONE);
  var ranks = vec4u(0);
  for (var lead = 0u; lead < ROWS_EACH; lead++) {
    if left[lead] == NONE {
      continue;
    }
    let alike = (left == vec4u(left[lead])) & (materials == vec4u(materials[lead]));
    let slot = touch(left[lead]);
    if slot != NONE {
      let ones = vec4u(alike);
      let before = vec4u(0, ones.x, ones.x + ones.y, ones.x + ones.y + ones.z);
      let bucket = slot * MATERIALS + materials[lead];
      ranks = select(ranks, atomicAdd(&counts[bucket], before.w + ones.w) + before, alike);
      found = select(found, vec4u(bucket), alike);
    }
    left = select(left, vec4u(NONE), alike);
  }
  // A column's length is a multiple of ROWS_EACH.
  for (var row = 0u; row < ROWS_EACH; row++) {
    set_sorted_word(BUCKET, first + row, found[row]);
    set_sorted_word(RANK, first + row, ranks[row]);
  }
}

// Touches each particle's block, and counts the particle there.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if thread.x < GRADES {
    atomicStore(&census.graded[thread.x], 0);
  }
  for (var first = thread.x * ROWS_EACH; first < census.rows; first += groups.x * THREADS * ROWS_EACH) {
    count_rows(first);
  }
}
