// What a named body's particles add up to, and a push on them. With r the arm from the centre of mass and q the same arm as the
// body was made, Σ m r qᵀ gives the rotation that fits best (Müller et al. 2005).
// Three kernels: the centres; the moments about them; and the push.
import constants::{BODY_UNITS, DIM, IDS, MATERIALS, NONE, REST, RETIRED, STENCIL_SPREAD, THREADS};
import package::math::basics::{diagonal, solve, trace};
import package::math::wide::{add_wide, from_wide, high_part, to_wide};
import package::mpm::bindings::{frame, grid_counters, materials};
import package::mpm::columns::{particle_position, particle_word};
import package::mpm::grid::blocks::from_middle;
import package::mpm::layout::{BodySums, IdRange, Push};
import package::mpm::particles::{Motion, load_motion, store_motion, store_word};

@group(0) @binding(22) var<uniform> push: Push;
@group(0) @binding(23) var<storage, read_write> body_sums: array<BodySums>;
@group(0) @binding(24) var<storage, read> id_ranges: array<IdRange>;
@group(0) @binding(25) var<storage, read> rest_positions: array<f32>;

// The sums, in fours: position and mass; velocity and count; then angular momentum, and the two matrices by columns.
@if(CENTERS) const FIRST = 0u;
@else const FIRST = 8u;
@if(CENTERS) const COUNT = 8u;
@else const COUNT = 20u;

fn body_of(row: u32) -> u32 {
  let id = particle_word(IDS, row);
  var low = 0u;
  for (var high = arrayLength(&id_ranges); high - low > 1;) {
    let middle = (low + high) / 2;
    if id < id_ranges[middle].first_id {
      high = middle;
    } else {
      low = middle;
    }
  }
  return select(NONE, low, particle_position(row).x != RETIRED && id - id_ranges[low].first_id < id_ranges[low].count);
}

fn summed(body: u32, first: u32) -> vec4f {
  var four = vec4f();
  for (var at = 0u; at < 4; at++) {
    let words = &body_sums[body].words;
    let value = from_wide(vec2u(atomicLoad(&(*words)[2 * (first + at)]), atomicLoad(&(*words)[2 * (first + at) + 1])));
    four = vec4f(four.yzw, value / BODY_UNITS);
  }
  return four;
}

fn center_of(body: u32) -> vec3f {
  let sums = summed(body, 0);
  return sums.xyz / sums.w;
}

fn terms_of(row: u32, body: u32) -> array<vec4f, COUNT / 4> {
  let mass = materials[particle_word(MATERIALS, row)].density / push.density_unit;
  let position = from_middle(particle_position(row));
  let motion = load_motion(row);
  @if(CENTERS) { return array(mass * vec4f(position, 1), vec4f(mass * motion.velocity, 1)); }
  @else {
    let r = position - center_of(body);
    let at = id_ranges[body].first_rest + DIM * (particle_word(IDS, row) - id_ranges[body].first_id);
    let q = vec3f(rest_positions[at], rest_positions[at + 1], select(0, rest_positions[at + DIM - 1], DIM == 3));
    let c = motion.affine;
    let turn = cross(r, motion.velocity) + STENCIL_SPREAD * frame.cell_size * vec3f(c[1].z - c[2].y, c[2].x - c[0].z, c[0].y - c[1].x);
    let m = mass * r;
    // The spread is symmetric, so its six numbers fit in the gaps.
    return array(vec4f(mass * turn, m.x * r.x), vec4f(m * q.x, m.y * r.y), vec4f(m * q.y, m.z * r.z), vec4f(m * q.z, 0), vec4f(m * r.yzx, 0));
  }
}

fn flush(body: u32, sums: array<vec2u, COUNT>) {
  for (var at = 0u; at < COUNT && body != NONE; at++) {
    let words = &body_sums[body].words;
    atomicAdd(&(*words)[2 * (FIRST + at) + 1], high_part(sums[at], atomicAdd(&(*words)[2 * (FIRST + at)], sums[at].x)));
  }
}

// Each thread adds up its own rows while they are of one body, so that few of them meet at its sums.
@if(!PUSHES) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var sums = array<vec2u, COUNT>();
  var last = NONE;
  for (var row = thread.x; row < grid_counters.rows; row += groups.x * THREADS) {
    let body = body_of(row);
    if body == NONE {
      continue;
    }
    if body != last {
      flush(last, sums);
      sums = array<vec2u, COUNT>();
      last = body;
    }
    let terms = terms_of(row, body);
    for (var at = 0u; at < COUNT; at++) {
      sums[at] = add_wide(sums[at], to_wide(BODY_UNITS * terms[at / 4][at % 4]));
    }
  }
  flush(last, sums);
}

// Adds the rigid motion that the impulse would give the only body if it were rigid.
@if(PUSHES) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let mass = summed(0, 0).w;
  let center = center_of(0);
  let squares = vec3f(summed(0, 8).w, summed(0, 12).w, summed(0, 16).w);
  let mixed = summed(0, 24);
  let spread = (1 / mass) * mat3x3f(squares.x, mixed.x, mixed.z, mixed.x, squares.y, mixed.y, mixed.z, mixed.y, squares.z);
  let change = push.impulse / (mass * push.mass_unit);
  let arm = select(vec3f(0), push.point - center, push.has_point != 0);
  let spin = solve(diagonal(trace(spread) + 2 * STENCIL_SPREAD) - spread, cross(arm, change)) / frame.cell_size;
  for (var row = thread.x; row < grid_counters.rows; row += groups.x * THREADS) {
    if body_of(row) != NONE {
      let motion = load_motion(row);
      let swing = frame.cell_size * cross(spin, from_middle(particle_position(row)) - center);
      let turning = mat3x3f(0, spin.z, -spin.y, -spin.z, 0, spin.x, spin.y, -spin.x, 0);
      store_motion(row, Motion(motion.velocity + change + swing, motion.affine + turning));
      @if(SLEEP) { store_word(REST, row, 0); }
    }
  }
}
