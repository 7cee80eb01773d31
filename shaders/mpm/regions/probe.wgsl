import constants::{MATERIALS, MATERIAL_COUNT, NONE, PROBE_UNITS, THREADS};
import package::math::wide::{add_wide, high_part, to_wide};
import package::mpm::bindings::{frame, grid_counters, materials};
import package::mpm::columns::{particle_position, particle_word};
import package::mpm::grid::blocks::from_middle;
import package::mpm::particles::load_motion;
import package::mpm::regions::layout::ProbeSums;
import package::mpm::regions::region::{piece_with, region_pieces};
import package::mpm::stress::stress_at;

@group(0) @binding(23) var<storage, read_write> probe_sums: array<ProbeSums>;

// Each material has its own sums, so that a light one is as exact as a heavy one beside it.
// Each thread adds up its own rows first, so that few of them meet at the reading.
fn measure(probe: u32, material: u32, first_piece: u32, thread: u32, threads: u32) {
  var sums: array<vec2u, 8>;
  var below = vec3u(0);
  var above = vec3u(0);
  var count = 0u;
  for (var row = thread; row < grid_counters.rows; row += threads) {
    if particle_word(MATERIALS, row) != material || piece_with(first_piece, region_pieces[first_piece].count, row) == NONE {
      continue;
    }
    let position = particle_position(row);
    let velocity = load_motion(row).velocity / frame.speed_limit;
    @if(NO_PRESSURE) let pressure = 0.0;
    @else let pressure = stress_at(row).pressure / (materials[material].density * frame.speed_limit * frame.speed_limit);
    for (var entry = 0u; entry < 4; entry++) {
      sums[entry] = add_wide(sums[entry], to_wide(PROBE_UNITS * vec4f(from_middle(position), dot(velocity, velocity))[entry]));
      sums[4 + entry] = add_wide(sums[4 + entry], to_wide(PROBE_UNITS * vec4f(velocity, pressure)[entry]));
    }
    below = max(below, ~position);
    above = max(above, position);
    count++;
  }
  if count == 0 {
    return;
  }
  let reading = &probe_sums[probe * MATERIAL_COUNT + material];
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
  let count = arrayLength(&region_pieces);
  var probe = 0u;
  for (var first = 0u; first < count; first += region_pieces[first].count) {
    for (var material = 0u; material < MATERIAL_COUNT; material++) {
      measure(probe, material, first, thread.x, groups.x * THREADS);
    }
    probe++;
  }
}
