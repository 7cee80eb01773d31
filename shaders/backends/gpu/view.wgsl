import constants::{IDS, MATERIALS, RETIRED, THREADS};
import package::mpm::bindings::frame;
import package::mpm::columns::{particle_position, particle_word};
import package::mpm::grid::blocks::from_middle;
import package::mpm::grid::layout::GridCounters;
import package::mpm::particles::load_motion;
import package::mpm::stress::stress_at;

struct DrawArguments {
  vertices: u32,
  instances: atomic<u32>,
}

@group(0) @binding(30) var<storage, read_write> draw_arguments: DrawArguments;
@if(!CLEARS) @group(0) @binding(31) var<storage, read_write> grid_counters: GridCounters;
@if(!CLEARS) @group(0) @binding(33) var<storage, read_write> view_positions: array<vec4f>;
@if(!CLEARS) @group(0) @binding(34) var<storage, read_write> view_velocities: array<vec4f>;
@if(!CLEARS) @group(0) @binding(35) var<storage, read_write> view_materials: array<u32>;
@if(!CLEARS) @group(0) @binding(36) var<storage, read_write> view_ids: array<u32>;
@if(!CLEARS) @group(0) @binding(37) var<storage, read_write> view_pressures: array<f32>;

fn viewed_position(steps: vec3u) -> vec4f {
  @if(RELATIVE) { return vec4f(frame.cell_size * from_middle(steps), 1); }
  @else { return vec4f(frame.origin + frame.cell_size * from_middle(steps), 1); }
}

@if(CLEARS) @compute @workgroup_size(1)
fn main() {
  atomicStore(&draw_arguments.instances, 0);
}

// Packs the live particles, in SI units, at the front of the view's buffers.
@if(!CLEARS) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < grid_counters.rows; row += groups.x * THREADS) {
    let steps = particle_position(row);
    if steps.x == RETIRED {
      continue;
    }
    let stressed = stress_at(row);
    let slot = atomicAdd(&draw_arguments.instances, 1);
    view_positions[slot] = viewed_position(steps);
    view_velocities[slot] = vec4f(load_motion(row).velocity, stressed.volume);
    view_materials[slot] = particle_word(MATERIALS, row);
    @if(LEAVES_ROWS) { view_ids[slot] = row; }
    @else { view_ids[slot] = particle_word(IDS, row); }
    view_pressures[slot] = stressed.pressure;
  }
}
