// Preconditioned conjugate gradients, in the form with one sum for each iteration (Chronopoulos and Gear 1989):
//   z = M r,   w = A z,   γ = r · z,   β = γ / γ',   α = γ / (z · w − β γ / α'),
//   p = z + β p,   s = w + β s,   x += α p,   r −= α s.
// An iteration takes α γ off the error's energy. The solve ends once that is small, and is counted if it never is. The
// dispatches of later iterations then leave at once. Iteration 0 takes the first guess whole.
import constants::{
  BLOCK_NODES, LEAST_CHANGE, LEAST_ITERATIONS, LONGEST_STRIDE, MOST_ITERATIONS, RELATIVE_CHANGE, SHORT_CHANGE
};
import package::mpm::bindings::{frame, totals};
import package::mpm::projection::cells::{levels, plan};
import package::mpm::projection::layout::Progress;
import package::mpm::projection::matrix::{
  CYCLED, DIRECTION, GIVEN, IMAGE, PRODUCT, Row, SOLUTION, cycle, cycle_entry, krylov, krylov_entry, set_row
};
import package::mpm::projection::sums::{add_block, take_totals};

struct Solver {
  progress: Progress,
  // For each free body, the velocity and the spin that z gives it.
  responses: array<mat2x3f>,
}

@if(WRITES_SOLVER) @group(0) @binding(68) var<storage, read_write> solver: Solver;
@else @group(0) @binding(68) var<storage, read> solver: Solver;

// Whether this iteration is still needed.
fn is_needed() -> bool {
  return plan.index == 0 || solver.progress.converged == 0;
}

// Every thread calls it, with its cell's part of the system. `mass` is that of its liquid, if it has an unknown.
@if(WRITES_LEVELS)
fn begin_solve(cell: u32, row: Row, given: vec4f, guess: vec4f, mass: f32) {
  set_row(cell, row);
  cycle[cycle_entry(cell, GIVEN)] = select(vec4f(0), given, row.mass > 0);
  cycle[cycle_entry(cell, CYCLED)] = guess;
  krylov[krylov_entry(cell, SOLUTION)] = vec4f(0);
  let total = add_block(cell % BLOCK_NODES, vec4f(mass, 0, 0, 0));
  if cell % BLOCK_NODES == 0 {
    levels.items[cell / BLOCK_NODES].wet = u32(total > 0);
  }
}

// Gives the new residual. The product's last number says whether the cell has an unknown.
fn advance_solution(cell: u32) -> vec4f {
  let progress = solver.progress;
  let product = krylov[krylov_entry(cell, PRODUCT)];
  var direction = product.w * cycle[cycle_entry(cell, CYCLED)];
  var image = vec4f(product.xyz, 0);
  if any(progress.beta != vec4f(0)) {
    direction += progress.beta * krylov[krylov_entry(cell, DIRECTION)];
    image += progress.beta * krylov[krylov_entry(cell, IMAGE)];
  }
  krylov[krylov_entry(cell, DIRECTION)] = direction;
  krylov[krylov_entry(cell, IMAGE)] = image;
  krylov[krylov_entry(cell, SOLUTION)] += progress.alpha * direction;
  return cycle[cycle_entry(cell, GIVEN)] - progress.alpha * image;
}

// The sums are r · z and then z · w, for two vectors. In iteration 0 the first is the liquid's mass instead.
fn next_progress(last: Progress, sums: vec4f) -> Progress {
  if plan.index == 0 {
    @if(VISCOSITY) let clears = 1u;
    @else let clears = 0u;
    return Progress(vec4f(1), vec4f(0), vec4f(0), 0, max(sums.z, 0), sums.x, 0, 0, clears);
  }
  @if(VISCOSITY) let gamma = sums.xxxx;
  @else let gamma = sums.xyyy;
  @if(VISCOSITY) let delta = sums.zzzz;
  @else let delta = sums.zwww;
  let beta = select(vec4f(0), gamma / last.gamma, last.gamma > vec4f(0));
  let curvature = delta - select(vec4f(0), beta * gamma / last.alpha, beta != vec4f(0));
  let stride = select(vec4f(0), gamma / curvature, min(curvature, gamma) > vec4f(0));
  let plain = stride > vec4f(LONGEST_STRIDE);
  let kept = select(gamma, vec4f(0), plain | (stride == vec4f(0)));
  let gain = stride.x * gamma.x;
  return Progress(select(stride, vec4f(1), plain), beta, kept, gain, last.energy + gain, last.mass, 0, 0, 0);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(local_invocation_index) thread: u32) {
  let sums = take_totals(thread);
  if thread > 0 {
    return;
  }
  if !is_needed() {
    solver.progress.finished = 1;
    return;
  }
  var progress = next_progress(solver.progress, sums);
  let gain = progress.gain;
  let scale = progress.mass * frame.speed_limit * frame.speed_limit;
  let small = gain <= RELATIVE_CHANGE * RELATIVE_CHANGE * progress.energy + LEAST_CHANGE * LEAST_CHANGE * scale;
  progress.converged = u32(plan.index >= select(MOST_ITERATIONS, LEAST_ITERATIONS, small));
  totals.counters.short_solves += u32(plan.index == MOST_ITERATIONS && !small && gain > SHORT_CHANGE * SHORT_CHANGE * scale);
  solver.progress = progress;
}
