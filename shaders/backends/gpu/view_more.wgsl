// What the view's own kernel has no binding for. That one leaves each particle's row in place of its id, until the last
// of these.
import constants::{ATTRIBUTES, IDS, THREADS};
import package::backends::gpu::view::viewed_position;
import package::mpm::columns::{particle_position, particle_word};

// The second word is the live count.
@group(0) @binding(30) var<storage, read> draw_arguments: array<u32, 2>;
@group(0) @binding(36) var<storage, read_write> view_ids: array<u32>;
@if(VIEWS_POSITIONS) @group(0) @binding(33) var<storage, read_write> view_positions: array<vec4f>;
// The first of an attribute's numbers, and how many it has.
@if(VIEWS_ATTRIBUTE) @group(0) @binding(38) var<uniform> numbers: vec2u;
@if(VIEWS_ATTRIBUTE) @group(0) @binding(39) var<storage, read_write> view_numbers: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var slot = thread.x; slot < draw_arguments[1]; slot += groups.x * THREADS) {
    let row = view_ids[slot];
    @if(VIEWS_POSITIONS) { view_positions[slot] = viewed_position(particle_position(row)); }
    @if(VIEWS_ATTRIBUTE)
    for (var at = 0u; at < numbers.y; at++) {
      view_numbers[slot * numbers.y + at] = particle_word(ATTRIBUTES + numbers.x + at, row);
    }
    @if(VIEWS_IDS) { view_ids[slot] = particle_word(IDS, row); }
  }
}
