// The particles' volume at each node. With THIN, it is what each particle lacks of the least fill instead.
import constants::THREADS;
import package::surface::blocks::{AXES, blocks, mesher, node_at};
import package::surface::layers::{VOLUME_UNITS, unpack_fill};
import package::surface::particles::{home_of, in_reach, is_chosen, position_at, row_count};
import package::surface::spline::spline_weight;

@group(0) @binding(20) var<storage, read_write> sums: array<atomic<u32>>;
@if(THIN) @group(0) @binding(21) var<storage, read> fill: array<u32>;

@if(THIN)
fn fill_seen(block: u32, nearest: vec3i, past: vec3f) -> f32 {
  var seen = 0.0;
  for (var z = -AXES.z; z <= AXES.z; z++) {
    for (var y = -1; y <= 1; y++) {
      for (var x = -1; x <= 1; x++) {
        seen += spline_weight(past, vec3i(x, y, z)) * unpack_fill(fill[node_at(block, nearest + vec3i(x, y, z))]).x;
      }
    }
  }
  return seen;
}

// Adds to the nodes that are from `first` to `last` steps along x.
fn splat(position: vec3f, first: i32, last: i32) {
  let home = home_of(position);
  let nearest = vec3i(floor(home.local + 0.5));
  let past = home.local - vec3f(nearest);
  var volume = VOLUME_UNITS * mesher.particle_volume;
  @if(THIN) { volume *= mesher.least_fill / max(fill_seen(home.block, nearest, past), 1e-4) - 1; }
  if volume <= 0 {
    return;
  }
  for (var z = -AXES.z; z <= AXES.z; z++) {
    for (var y = -1; y <= 1; y++) {
      for (var x = first; x <= last; x++) {
        let step = vec3i(x, y, z);
        atomicAdd(&sums[node_at(home.block, nearest + step)], u32(0.5 + volume * spline_weight(past, step)));
      }
    }
  }
}

// Threads to a particle. Neighbouring threads add to neighbouring words, which the memory takes as one request. Few
// particles are thin.
@if(THIN) const LANES = 1u;
@else const LANES = 3u;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var item = thread.x; item < LANES * row_count() && blocks.head.blocks > 0; item += groups.x * THREADS) {
    let position = position_at(item / LANES);
    let first = i32(item % LANES) - 1;
    if is_chosen(item / LANES) && in_reach(position) {
      splat(position, first, first + 3 - i32(LANES));
    }
  }
}
