// Picks the particles that a skin follows out of the view, by their ids. The view's order changes with every frame.
import constants::{THREADS, UNBOUND};
import package::surface::skin::layout::{Followed, SkinUniforms};

@group(0) @binding(0) var<storage, read_write> moved: array<Followed>;
@if(!CLEARS) @group(0) @binding(1) var<uniform> skin: SkinUniforms;
@if(!CLEARS) @group(0) @binding(2) var<storage, read> slots: array<u32>;
// The second word is the live count.
@if(!CLEARS) @group(0) @binding(3) var<storage, read> draw_arguments: array<u32, 2>;
@if(!CLEARS) @group(0) @binding(4) var<storage, read> view_ids: array<u32>;
@if(!CLEARS) @group(0) @binding(5) var<storage, read> view_positions: array<vec4f>;
@if(!CLEARS) @group(0) @binding(6) var<storage, read> view_velocities: array<vec4f>;

@if(CLEARS) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var slot = thread.x; slot < arrayLength(&moved); slot += groups.x * THREADS) {
    moved[slot].live = 0;
  }
}

@if(!CLEARS) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < draw_arguments[1]; row += groups.x * THREADS) {
    // An earlier id wraps round, and is past the end too.
    let index = view_ids[row] - skin.first_id;
    if index < skin.particles && slots[index] != UNBOUND {
      moved[slots[index]] = Followed(view_positions[row].xyz, 1, view_velocities[row].xyz);
    }
  }
}
