struct ScanParams {
  // The length, or its upper bound when `countOnGpu` is set.
  count: u32,
  countOnGpu: u32,
  // How many groups of four values the vector bindings hold. The values after them are in the tail bindings.
  boundQuads: u32,
  inclusive: u32,
  // Set when the level above has scanned the tile sums.
  sumsScanned: u32,
  // Set when there are no tile sums, and each tile adds up the input before it.
  direct: u32,
}

struct SortParams {
  // The length, or its upper bound when `countOnGpu` is set.
  count: u32,
  countOnGpu: u32,
  // A chunk is the consecutive whole tiles that one workgroup takes.
  chunkKeys: u32,
  chunks: u32,
  // Set when `sort_offsets` runs. With few chunks, each adds up the counts before it by itself.
  chunksScanned: u32,
  // The key bits that count.
  keyMask: u32,
  // XORed into every key, and into those with the top bit set, so that unsigned order is the order that is wanted.
  // The second never has the top bit.
  flipAlways: u32,
  flipNegative: u32,
  // Which byte this pass sorts by.
  byte: u32,
}

// Starts with dispatch arguments.
struct SortPass {
  workgroups: vec3u,
  // Set when all keys share this byte, so that the pass only has to move them to the other buffer.
  copyOnly: u32,
  // The length, also where only the GPU knows it.
  count: u32,
}

struct SiltGrid {
  origin: vec3f,
  inverseCellSize: f32,
  // Zero in a hashed grid.
  cells: vec3i,
  cellCount: u32,
}

struct CompactParams {
  count: u32,
  countOnGpu: u32,
  tiles: u32,
  strideWords: u32,
}

struct BinParams {
  count: u32,
  countOnGpu: u32,
  dim: u32,
  strideWords: u32,
  offsetWords: u32,
}
