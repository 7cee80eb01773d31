// A compute pass has no clearBuffer.
import constants::THREADS;
import package::primitives::workgroup::workgroupIndex;

@group(0) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) size: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let index = workgroupIndex(id, size) * THREADS + thread;
  if (index < arrayLength(&words)) { words[index] = 0u; }
}
