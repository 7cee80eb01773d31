// Sums of floats over all blocks, which are exact and so the same in any order of threads and blocks. A block adds up its
// cells in a fixed order. The totals are 64-bit integers, one for every eight binary orders of magnitude, so they need
// no scale.
import constants::{BLOCK_NODES, SUM_ORDERS};
import package::math::lanes::with_lane_4f;
import package::math::wide::{from_wide, high_part, widen};

// Two words for each order, for each number of a vector.
@group(0) @binding(69) var<storage, read_write> solver_sums: array<atomic<u32>, 2 * SUM_ORDERS * 4>;

var<workgroup> terms: array<vec4f, BLOCK_NODES>;

fn add_exactly(lane: u32, value: f32) {
  let bits = bitcast<u32>(value);
  let exponent = (bits >> 23) & 255;
  if exponent == 0 {
    return;
  }
  let size = i32(((bits & 0x7fffff) | 0x800000) << (exponent % 8));
  let wide = widen(select(size, -size, value < 0));
  let at = 2 * (SUM_ORDERS * lane + exponent / 8);
  let high = high_part(wide, atomicAdd(&solver_sums[at], wide.x));
  if high != 0 {
    atomicAdd(&solver_sums[at + 1], high);
  }
}

// Every thread calls it. The first four get the block's sum of one number each.
fn add_block(thread: u32, term: vec4f) -> f32 {
  workgroupBarrier();
  terms[thread] = term;
  workgroupBarrier();
  var sum = 0.0;
  if thread < 4 {
    for (var cell = 0u; cell < BLOCK_NODES; cell++) {
      sum += terms[cell][thread];
    }
    add_exactly(thread, sum);
  }
  return sum;
}

// Every thread of one workgroup calls it, and the first gets the totals. It also clears them.
fn take_totals(thread: u32) -> vec4f {
  var parts = vec4f(0);
  for (var lane = 0u; lane < 4 && thread < SUM_ORDERS; lane++) {
    let at = 2 * (SUM_ORDERS * lane + thread);
    let wide = vec2u(atomicExchange(&solver_sums[at], 0), atomicExchange(&solver_sums[at + 1], 0));
    // In two halves, since the whole factor may be too small for a float.
    let half = ldexp(1f, 4 * i32(thread) - 75);
    parts = with_lane_4f(parts, lane, from_wide(wide) * half * half);
  }
  terms[thread] = parts;
  workgroupBarrier();
  var totals = vec4f(0);
  for (var order = 0u; order < SUM_ORDERS && thread == 0; order++) {
    totals += terms[order];
  }
  return totals;
}
