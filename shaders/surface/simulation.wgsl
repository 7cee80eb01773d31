import package::mpm::grid::layout::GridCounters;

@group(0) @binding(6) var<storage, read_write> grid_counters: GridCounters;

// The greatest speed of any particle, which scales the sums of velocity.
fn speed_scale() -> f32 {
  return max(sqrt(bitcast<f32>(atomicLoad(&grid_counters.survey[0]))), 1e-6);
}
