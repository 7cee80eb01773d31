// A length that is only known on the GPU.

// It ends with the length. A binding can start only at a multiple of 256 bytes, so other words may come first.
@group(0) @binding(8) var<storage, read_write> countBuffer: array<u32>;

var<workgroup> sharedCount: u32;

fn readCount(most: u32, onGpu: u32) -> u32 {
  if (onGpu == 0u) { return most; }
  return min(countBuffer[arrayLength(&countBuffer) - 1u], most);
}

// For code that branches on it before a barrier.
fn readUniformCount(most: u32, onGpu: u32, thread: u32) -> u32 {
  if (onGpu == 0u) { return most; }
  if (thread == 0u) { sharedCount = readCount(most, onGpu); }
  return workgroupUniformLoad(&sharedCount);
}
