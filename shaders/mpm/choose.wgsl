// Starts every frame: picks its time step from the host's candidates, by the last survey of the particles, and copies
// that candidate's uniforms to where all other kernels read them. The first workgroup does that, and all follow the origin.
import constants::{CHOICE_THREADS, MOST_CANDIDATES};
import package::mpm::bindings::{grid_counters, totals};
import package::mpm::grid::blocks::from_middle;
import package::mpm::layout::{Candidate, Choice};
import package::mpm::origin::follow_origin;

struct Offer {
  choice: Choice,
  candidates: array<Candidate, MOST_CANDIDATES>,
  // Those of each candidate in turn.
  uniforms: array<vec4u>,
}

@group(0) @binding(28) var<storage, read> offer: Offer;
@group(0) @binding(29) var<storage, read_write> uniforms: array<vec4u>;

var<workgroup> chosen: u32;

// Also clears them for the next survey.
fn take_words(first: u32) -> vec3u {
  let survey = &grid_counters.survey;
  return vec3u(atomicExchange(&(*survey)[first], 0), atomicExchange(&(*survey)[first + 1], 0), atomicExchange(&(*survey)[first + 2], 0));
}

fn choose() -> u32 {
  let fastest = sqrt(bitcast<f32>(atomicExchange(&grid_counters.survey[0], 0)));
  let shift = grid_counters.origin_shift - offer.choice.origin_shift;
  let low = from_middle(~take_words(1)) + shift;
  let high = from_middle(take_words(4)) + shift;
  atomicStore(&grid_counters.survey[7], 0);
  let up = offer.choice.up;
  let highest = dot(select(low, high, up > vec3f(0)), up);
  let lowest = dot(select(low, high, up < vec3f(0)), up);
  for (var index = 0u; index + 1 < offer.choice.count; index++) {
    let candidate = offer.candidates[index];
    let depth = max(candidate.top, highest) - lowest + fastest * offer.choice.travel;
    let threatened = all(candidate.hazard_min <= high) && all(low <= candidate.hazard_max);
    if candidate.level <= grid_counters.level && fastest <= candidate.fastest && depth <= candidate.drop && !threatened {
      return index;
    }
  }
  return offer.choice.count - 1;
}

@compute @workgroup_size(CHOICE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  follow_origin(offer.choice.origin_shift, offer.choice.collider_count, group.x * CHOICE_THREADS + thread, groups.x * CHOICE_THREADS);
  if group.x > 0 {
    return;
  }
  if thread == 0 {
    chosen = choose();
    let level = offer.candidates[chosen].level;
    grid_counters.chosen = chosen;
    grid_counters.next_origin_shift = offer.choice.origin_shift;
    grid_counters.interval = offer.choice.first_interval;
    grid_counters.relief = select(1, pow(offer.choice.level_ratio, f32(level) - f32(grid_counters.level)), level < grid_counters.level);
    grid_counters.level = level;
    @if(PROJECTION) { grid_counters.projected = 1; }
    @else {
      grid_counters.relief *= f32(1 - grid_counters.projected);
      grid_counters.projected = 0;
    }
    totals.counters.overrun |= offer.choice.expired;
  }
  let size = arrayLength(&uniforms);
  let first = workgroupUniformLoad(&chosen) * size;
  for (var index = thread; index < size; index += CHOICE_THREADS) {
    uniforms[index] = offer.uniforms[first + index];
  }
}
