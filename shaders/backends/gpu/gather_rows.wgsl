// Copies the listed rows of some columns, and leaves each column's words together.
import constants::THREADS;
import package::mpm::columns::capacity;

@group(0) @binding(22) var<storage, read> source: array<u32>;
@group(0) @binding(23) var<storage, read_write> gathered: array<u32>;
// Their number, and then the rows.
@group(0) @binding(26) var<storage, read> taken: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var at = thread.x; at < arrayLength(&gathered); at += groups.x * THREADS) {
    gathered[at] = source[at / taken[0] * capacity.particles + taken[1 + at % taken[0]]];
  }
}
