// Each particle gives its velocity and material to the coarse nodes, as in APIC.
import constants::{DIM, THREADS};
import package::surface::blocks::{CORNERS, blocks};
import package::surface::motion::{SPEED_UNITS, corner_around, particle_weight};
import package::surface::particles::{channel_at, home_of, in_reach, is_chosen, motion_at, position_at, row_count};
import package::surface::simulation::speed_scale;

@group(0) @binding(20) var<storage, read_write> coarse: array<atomic<i32>>;

// A particle has a thread for each axis and one for its weight. They add to neighbouring words, which the memory takes
// as one request.
const LANES = DIM + 1u;

fn give(row: u32, lane: u32, position: vec3f) {
  let home = home_of(position);
  let motion = select(vec4f(0, 0, 0, 1), motion_at(row, lane % DIM) * (SPEED_UNITS / speed_scale()), lane < DIM);
  let channel = select(DIM + channel_at(row), lane, lane < DIM);
  for (var each = 0u; each < CORNERS; each++) {
    let corner = corner_around(home.block, home.local, each);
    let carried = clamp(dot(motion, vec4f(corner.arm, 1)), -8 * SPEED_UNITS, 8 * SPEED_UNITS);
    atomicAdd(&coarse[corner.word + channel], i32(round(ceil(particle_weight() * corner.weight) * carried)));
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var item = thread.x; item < LANES * row_count() && blocks.head.vertices > 0; item += groups.x * THREADS) {
    let position = position_at(item / LANES);
    if is_chosen(item / LANES) && in_reach(position) {
      give(item / LANES, item % LANES, position);
    }
  }
}
