// Each particle gives its velocity and material to the coarse nodes, as in APIC.
import constants::{DIM, THREADS};
import package::surface::blocks::{CORNERS, blocks, mesher};
import package::surface::motion::{SPEED_UNITS, WEIGHT_UNITS, corner_around};
import package::surface::particles::{
  channel_at, gradient_at, home_of, in_reach, is_chosen, position_at, row_count, velocity_at
};
import package::surface::simulation::speed_scale;

@group(0) @binding(20) var<storage, read_write> coarse: array<atomic<i32>>;

fn give(row: u32, position: vec3f) {
  let home = home_of(position);
  let units = SPEED_UNITS / speed_scale();
  let velocity = velocity_at(row);
  let gradient = gradient_at(row);
  let channel = DIM + channel_at(row);
  let whole = WEIGHT_UNITS * mesher.particle_volume / f32(1u << (DIM * firstTrailingBit(mesher.stride)));
  for (var each = 0u; each < CORNERS; each++) {
    let corner = corner_around(home.block, home.local, each);
    let weight = ceil(whole * corner.weight);
    let carried = clamp(units * (velocity + gradient * corner.arm), vec3f(-8 * SPEED_UNITS), vec3f(8 * SPEED_UNITS));
    for (var axis = 0u; axis < DIM; axis++) {
      atomicAdd(&coarse[corner.word + axis], i32(round(weight * carried[axis])));
    }
    atomicAdd(&coarse[corner.word + channel], i32(weight));
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < row_count() && blocks.head.vertices > 0; row += groups.x * THREADS) {
    let position = position_at(row);
    if is_chosen(row) && in_reach(position) {
      give(row, position);
    }
  }
}
