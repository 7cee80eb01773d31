// Turns the fill into a smoothed depth under the surface, and adds up what each block needs to keep its volume.
import constants::{BUMP, CHORD, CROWDED, FAINTEST, LOGISTIC, SHARP, SHARPENED, THIN, THREADS, TWICING};
import package::surface::blocks::{NODES, blocks, mesher};
import package::surface::layers::{VOLUME_UNITS, open_in, pack_depth, unpack_fill};

const SUM_UNITS = 16384.0;

@group(0) @binding(20) var<storage, read> walls: array<u32>;
@group(0) @binding(21) var<storage, read> volumes: array<u32>;
@group(0) @binding(22) var<storage, read> fill: array<u32>;
@group(0) @binding(23) var<storage, read> wide: array<u32>;
@group(0) @binding(24) var<storage, read> wider: array<u32>;
// The depth, and the bulk in nine bits.
@group(0) @binding(25) var<storage, read_write> levels: array<u32>;
// For each block: the volume that it lacks, its area, and the area's bulk and roughness.
@group(0) @binding(26) var<storage, read_write> block_sums: array<f32>;

var<workgroup> totals: array<atomic<i32>, 4>;

// Under a flat surface that has been blurred by one voxel.
fn depth_of(word: u32) -> f32 {
  let share = clamp(unpack_fill(word).x, FAINTEST, 1 - FAINTEST);
  return log(share / (1 - share)) / LOGISTIC;
}

fn below(value: f32, limit: f32) -> f32 {
  let square = min(value * value / (limit * limit), 8);
  return exp(-square * square);
}

// Gives the node's part of its block's sums.
fn level(node: u32) -> vec4f {
  let once = length(vec2f(mesher.width, SHARPENED * mesher.spread));
  let sharp = mesher.spread * depth_of(fill[node]);
  let blurred = once * depth_of(wide[node]);
  let change = blurred - sharp + TWICING * (blurred - length(vec2f(once, mesher.width)) * depth_of(wider[node]));
  // A clump of particles just under the surface is no detail to keep.
  let crowding = max(sharp - max(blurred, 0) - CROWDED * mesher.scale, 0);
  let loss = min(blurred - sharp + crowding, 0);
  let bulk = below(loss, THIN * mesher.scale);
  let rough = min(abs(blurred - sharp) / mesher.scale, 1);
  let depth = sharp + mesher.strength * below(loss, SHARP * mesher.scale) * below(change + crowding, BUMP * mesher.scale) * change;
  levels[node] = pack_depth(depth, u32(round(511 * bulk)));
  let open = open_in(walls[node]);
  let area = open * saturate(1 - abs(depth));
  let lack = f32(volumes[node]) / VOLUME_UNITS - open * saturate(0.5 + depth) + CHORD * area * rough * rough;
  return vec4f(lack, area * vec3f(1, bulk, rough * rough));
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var block = group.x; block < blocks.head.blocks; block += groups.x) {
    var own = vec4i(0);
    for (var place = thread; place < NODES; place += THREADS) {
      own += vec4i(round(SUM_UNITS * level(block * NODES + place)));
    }
    for (var at = 0u; at < 4; at++) {
      if own[at] != 0 {
        atomicAdd(&totals[at], own[at]);
      }
    }
    workgroupBarrier();
    if thread < 4 {
      block_sums[4 * block + thread] = f32(atomicExchange(&totals[thread], 0)) / SUM_UNITS;
    }
    workgroupBarrier();
  }
}
