// Each particle gives its attributes to the coarse nodes, once their ranges are measured. It has a thread for each number.
import constants::{ATTRIBUTES, NUMBERS, THREADS};
import package::mpm::exchange::channels::to_ordered;
import package::surface::attributes::{SHARE_UNITS, carried, range_at, sum_of};
import package::surface::blocks::{CORNERS, blocks};
import package::surface::motion::{corner_around, particle_weight};
import package::surface::particles::{float_at, home_of, in_reach, is_chosen, position_at, row_count};

// Few particles set a record, so most need no write.
fn raise(extreme: u32, value: f32) {
  if to_ordered(value) > atomicLoad(&carried.extremes[extreme]) {
    atomicMax(&carried.extremes[extreme], to_ordered(value));
  }
}

@if(MEASURES)
fn give(number: u32, value: f32, position: vec3f) {
  raise(2 * number, value);
  raise(2 * number + 1, -value);
}

@if(!MEASURES)
fn give(number: u32, value: f32, position: vec3f) {
  let home = home_of(position);
  let range = range_at(number);
  let share = SHARE_UNITS * saturate((value - range.x) / range.y);
  for (var each = 0u; each < CORNERS && share > 0; each++) {
    let corner = corner_around(home.block, home.local, each);
    atomicAdd(&carried.sums[sum_of(corner.word, number)], u32(round(ceil(particle_weight() * corner.weight) * share)));
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var item = thread.x; item < NUMBERS * row_count() && blocks.head.vertices > 0; item += groups.x * THREADS) {
    let row = item / NUMBERS;
    let position = position_at(row);
    if is_chosen(row) && in_reach(position) {
      give(item % NUMBERS, float_at(ATTRIBUTES + item % NUMBERS, row), position);
    }
  }
}
