import constants::{MATERIAL, PROBE_UNITS};
import package::grid::blocks::from_middle;
import package::grid::columns::{home_position, home_word};
import package::math::wide::{add_wide, high_part, to_wide};
import package::solver::bindings::{census, frame, materials};
import package::solver::layout::Reading;
import package::solver::particle::load_motion;
import package::solver::stress::stress_at;
import package::solver::zones::{holds, zone_parts};

const THREADS = 256u;

@group(0) @binding(23) var<storage, read_write> readings: array<Reading>;

// Each thread adds up its own rows first, so that few of them meet at the reading.
fn measure(probe: u32, first_part: u32, thread: u32, threads: u32) {
  var sums: array<vec2u, 8>;
  var below = vec3u(0);
  var above = vec3u(0);
  var count = 0u;
  for (var row = thread; row < census.rows; row += threads) {
    if !holds(first_part, zone_parts[first_part].count, row) {
      continue;
    }
    let position = home_position(row);
    let weight = PROBE_UNITS * materials[home_word(MATERIAL, row)].density / frame.heaviest;
    let velocity = load_motion(row).velocity / frame.speed_limit;
    let pressure = stress_at(row).pressure / (frame.heaviest * frame.speed_limit * frame.speed_limit);
    for (var entry = 0u; entry < 4; entry++) {
      sums[entry] = add_wide(sums[entry], to_wide(weight * vec4f(from_middle(position), 1)[entry]));
      sums[4 + entry] = add_wide(sums[4 + entry], to_wide(weight * vec4f(velocity, pressure)[entry]));
    }
    below = max(below, ~position);
    above = max(above, position);
    count++;
  }
  if count == 0 {
    return;
  }
  let reading = &readings[probe];
  for (var entry = 0u; entry < 8; entry++) {
    let before = atomicAdd(&(*reading).sums[2 * entry], sums[entry].x);
    atomicAdd(&(*reading).sums[2 * entry + 1], high_part(sums[entry], before));
  }
  for (var axis = 0u; axis < 3; axis++) {
    atomicMax(&(*reading).below[axis], below[axis]);
    atomicMax(&(*reading).above[axis], above[axis]);
  }
  atomicAdd(&(*reading).count, count);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = arrayLength(&zone_parts);
  var probe = 0u;
  for (var first = 0u; first < count; first += zone_parts[first].count) {
    measure(probe, first, thread.x, groups.x * THREADS);
    probe++;
  }
}
