// One axis of a Gaussian blur, as a normalized convolution (Knutsson and Westin 1993). A workgroup loads a block's lines,
// with their ends in the two next blocks.
import constants::{CONTRAST, LEAST_WEIGHT, MOST_TAPS, NONE, SHARPENED_FILL, SIDE, SUMS, THREADS, TRUST};
import package::surface::blocks::{NODES, blocks, neighbour, place_of, unit};
import package::surface::layers::{VOLUME_UNITS, cut_flag, open_in, pack_fill, unpack_fill};
import package::surface::layout::BlurPass;

const LINES = NODES / SIDE;

@group(0) @binding(20) var<uniform> blur_pass: BlurPass;
@group(0) @binding(21) var<storage, read> walls: array<u32>;
@group(0) @binding(22) var<storage, read> source: array<u32>;
// More sums, to add to the source's.
@group(0) @binding(23) var<storage, read> lacking: array<u32>;
@group(0) @binding(24) var<storage, read_write> blurred: array<u32>;

// A copy, since lavapipe crashes on reading the uniform in these loops in a workgroup that has no block.
var<private> blur: BlurPass;
// The weighted fill and the weight, for one place on all lines after another.
var<workgroup> loaded: array<vec2f, LINES * (SIDE + 2 * MOST_TAPS)>;
// For each line, a bit for each place from which the edge down, and the edge up, is cut.
var<workgroup> cuts: array<array<atomic<u32>, 2>, LINES>;

fn place_on(line: u32, along: i32) -> u32 {
  let across = vec2i(vec2u(line % SIDE, line / SIDE));
  let other = select(vec3i(across, along), vec3i(across.x, along, across.y), blur.axis == 1);
  return place_of(select(other, vec3i(along, across), blur.axis == 0));
}

fn weighted(node: u32, wall: u32) -> vec2f {
  if blur.source == SUMS {
    return open_in(wall) * vec2f((f32(source[node]) + f32(lacking[node])) / VOLUME_UNITS, open_in(wall));
  }
  let fill = unpack_fill(source[node]);
  return fill.y * vec2f(select(fill.x, saturate(0.5 + CONTRAST * (fill.x - 0.5)), blur.source == SHARPENED_FILL), 1);
}

fn load(block: u32, line: u32, place: u32) {
  let along = i32(place) - i32(blur.radius);
  let own = clamp(along, 0, i32(SIDE) - 1);
  let home = neighbour(block, sign(along - own) * unit(blur.axis));
  // Past the last block, space is empty and as open as before.
  let node = select(home * NODES + place_on(line, along), block * NODES + place_on(line, own), home == NONE);
  let wall = walls[node];
  loaded[place * LINES + line] = weighted(node, wall) * vec2f(f32(home != NONE), 1);
  for (var up = 0u; up < 2; up++) {
    if (wall & cut_flag(blur.axis, up == 1)) != 0 {
      atomicOr(&cuts[line][up], 1u << place);
    }
  }
}

fn convolve(block: u32, line: u32, along: u32) {
  let place = along + blur.radius;
  let down = countLeadingZeros(atomicLoad(&cuts[line][0]) << (31 - place));
  let up = countTrailingZeros(atomicLoad(&cuts[line][1]) >> place);
  var sum = blur.taps[0].x * loaded[place * LINES + line];
  for (var away = 1u; away <= MOST_TAPS; away++) {
    if away <= blur.radius {
      let below = f32(away <= down) * loaded[(place - away) * LINES + line];
      sum += blur.taps[away / 4][away % 4] * (below + f32(away <= up) * loaded[(place + away) * LINES + line]);
    }
  }
  let node = block * NODES + place_on(line, i32(along));
  var weight = TRUST * sum.y;
  if blur.ends != 0 {
    weight = open_in(walls[node]) * open_in(walls[node]);
  }
  blurred[node] = pack_fill(sum.x / max(sum.y, LEAST_WEIGHT), weight);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  blur = blur_pass;
  for (var block = group.x; block < blocks.head.blocks; block += groups.x) {
    for (var item = thread; item < LINES * (SIDE + 2 * blur.radius); item += THREADS) {
      load(block, item % LINES, item / LINES);
    }
    workgroupBarrier();
    for (var item = thread; item < NODES; item += THREADS) {
      convolve(block, item % LINES, item / LINES);
    }
    workgroupBarrier();
    if thread < 2 * LINES {
      atomicStore(&cuts[thread / 2][thread % 2], 0);
    }
    workgroupBarrier();
  }
}
