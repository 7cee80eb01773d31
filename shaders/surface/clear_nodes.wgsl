// Clears what the particles add to, in the blocks that are in use.
import constants::THREADS;
import package::surface::blocks::{NODES, blocks};
import package::surface::motion::block_words;

@group(0) @binding(20) var<storage, read_write> volumes: array<u32>;
@group(0) @binding(21) var<storage, read_write> lacking: array<u32>;
@group(0) @binding(22) var<storage, read_write> coarse: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var node = thread.x; node < blocks.head.blocks * NODES; node += groups.x * THREADS) {
    volumes[node] = 0;
    lacking[node] = 0;
  }
  for (var word = thread.x; word < blocks.head.blocks * block_words(); word += groups.x * THREADS) {
    coarse[word] = 0;
  }
}
