// One axis of a Gaussian blur, as a normalized convolution (Knutsson and Westin 1993). A thread has eight nodes in a row.
// It reads each node of their neighbourhood once, and adds it to all eight.
import constants::{CONTRAST, CUTS, LEAST_WEIGHT, NONE, SHARPENED_FILL, SIDE, SUMS, THREADS, TRUST};
import package::surface::blocks::{NODES, SIDE_BITS, blocks, neighbour, unit};
import package::surface::layers::{VOLUME_UNITS, cut_flag, open_in, pack_fill, pack_wall, unpack_fill};
import package::surface::layout::BlurPass;

const ROW = 8u;
const LINES = NODES / SIDE;

@group(0) @binding(20) var<uniform> blur: BlurPass;
@group(0) @binding(21) var<storage, read> walls: array<u32>;
@group(0) @binding(22) var<storage, read> source: array<u32>;
// More sums, to add to the source's.
@group(0) @binding(23) var<storage, read> lacking: array<u32>;
@group(0) @binding(24) var<storage, read_write> blurred: array<u32>;

// A number for each node of a row.
alias Row = mat2x4f;

// Zero for the nodes before `first`.
fn from_on(row: Row, first: i32) -> Row {
  return Row(row[0] * vec4f(vec4i(0, 1, 2, 3) >= vec4i(first)), row[1] * vec4f(vec4i(4, 5, 6, 7) >= vec4i(first)));
}

// The weighted fill, and the weight.
fn weighted(node: u32, wall: u32) -> vec2f {
  if blur.source == SUMS {
    return open_in(wall) * vec2f((f32(source[node]) + f32(lacking[node])) / VOLUME_UNITS, open_in(wall));
  }
  let fill = unpack_fill(source[node]);
  return fill.y * vec2f(select(fill.x, saturate(0.5 + CONTRAST * (fill.x - 0.5)), blur.source == SHARPENED_FILL), 1);
}

fn store(first: u32, stride: u32, sums: vec4f, weights: vec4f) {
  for (var at = 0u; at < 4; at++) {
    let node = first + at * stride;
    var weight = TRUST * weights[at];
    if blur.ends != 0 {
      weight = open_in(walls[node]) * open_in(walls[node]);
    }
    blurred[node] = pack_fill(sums[at] / max(weights[at], LEAST_WEIGHT), weight);
  }
}

fn is_walled(block: u32) -> bool {
  return block != NONE && blocks.items[block].near_count > 0;
}

// `start` is the row's first place along its line.
fn convolve(block: u32, line: u32, start: i32) {
  let stride = 1u << (SIDE_BITS * blur.axis);
  let across = (line & (stride - 1)) + (line & ~(stride - 1)) * SIDE;
  let below = neighbour(block, -unit(blur.axis));
  let above = neighbour(block, unit(blur.axis));
  let walled = is_walled(block) || is_walled(below) || is_walled(above);
  var taps = Row();
  var sums = Row();
  var weights = Row();
  var first_open = 0;
  for (var at = -i32(blur.radius); at < i32(ROW + blur.radius); at++) {
    let away = u32(abs(at));
    let tap = select(0, blur.taps[away / 4 % 2][away % 4], away <= blur.radius);
    taps = Row(vec4f(tap, taps[0].xyz), vec4f(taps[0].w, taps[1].xyz));
    let along = start + at;
    let home = select(select(block, above, along >= i32(SIDE)), below, along < 0);
    // Past the last block, space is empty and as open as before.
    let place = select(u32(along) % SIDE, u32(clamp(along, 0, i32(SIDE) - 1)), home == NONE);
    let node = select(home, block, home == NONE) * NODES + across + place * stride;
    var wall = pack_wall(0, 1);
    var open_taps = taps;
    if walled {
      wall = walls[node] & ~select(0, CUTS, home == NONE);
      // The nodes from here on see nothing before a cut, and those up to here nothing beyond one.
      if (wall & cut_flag(blur.axis, false)) != 0 {
        sums -= from_on(sums, at);
        weights -= from_on(weights, at);
      }
      if first_open > 0 {
        open_taps = from_on(taps, first_open);
      }
      first_open = select(first_open, at + 1, (wall & cut_flag(blur.axis, true)) != 0);
    }
    let own = weighted(node, wall);
    sums += select(own.x, 0, home == NONE) * open_taps;
    weights += own.y * open_taps;
  }
  let first = block * NODES + across + u32(start) * stride;
  store(first, stride, sums[0], weights[0]);
  store(first + 4 * stride, stride, sums[1], weights[1]);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  const ROWS = NODES / ROW;
  for (var row = thread.x; row < blocks.head.blocks * ROWS; row += groups.x * THREADS) {
    convolve(row / ROWS, row % LINES, i32(row % ROWS / LINES * ROW));
  }
}
