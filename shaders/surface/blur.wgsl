// One axis of a Gaussian blur, as a normalized convolution (Knutsson and Westin 1993). A thread has eight nodes in a row.
// It reads each node of their neighbourhood once, and adds it to all eight.
import constants::{CONTRAST, LEAST_WEIGHT, NONE, SHARPENED_FILL, SIDE, SUMS, THREADS, TRUST};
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

// Four nodes along a line. They are read together, so that one wait for memory serves them all.
struct Four {
  walls: vec4u,
  // The weighted fill, and the weight.
  fills: vec4f,
  weights: vec4f,
}

// Zero for the nodes before `first`.
fn from_on(row: Row, first: i32) -> Row {
  return Row(row[0] * vec4f(vec4i(0, 1, 2, 3) >= vec4i(first)), row[1] * vec4f(vec4i(4, 5, 6, 7) >= vec4i(first)));
}

fn is_walled(block: u32) -> bool {
  return block != NONE && blocks.items[block].near_count > 0;
}

fn walls_at(nodes: vec4u, walled: bool) -> vec4u {
  if !walled {
    return vec4u(pack_wall(0, 1));
  }
  return vec4u(walls[nodes.x], walls[nodes.y], walls[nodes.z], walls[nodes.w]);
}

fn opens_in(words: vec4u) -> vec4f {
  return vec4f(open_in(words.x), open_in(words.y), open_in(words.z), open_in(words.w));
}

fn load(nodes: vec4u, walled: bool) -> Four {
  let words = vec4u(source[nodes.x], source[nodes.y], source[nodes.z], source[nodes.w]);
  let near = walls_at(nodes, walled);
  if blur.source == SUMS {
    let more = vec4u(lacking[nodes.x], lacking[nodes.y], lacking[nodes.z], lacking[nodes.w]);
    return Four(near, opens_in(near) * (vec4f(words) + vec4f(more)) / VOLUME_UNITS, opens_in(near) * opens_in(near));
  }
  let both = transpose(mat4x2f(unpack_fill(words.x), unpack_fill(words.y), unpack_fill(words.z), unpack_fill(words.w)));
  let fills = select(both[0], saturate(0.5 + CONTRAST * (both[0] - 0.5)), blur.source == SHARPENED_FILL);
  return Four(near, fills * both[1], both[1]);
}

fn store(nodes: vec4u, walled: bool, sums: vec4f, weights: vec4f) {
  let open = opens_in(walls_at(nodes, walled && blur.ends != 0));
  let kept = select(TRUST * weights, open * open, blur.ends != 0);
  let fills = sums / max(weights, vec4f(LEAST_WEIGHT));
  for (var each = 0u; each < 4; each++) {
    blurred[nodes[each]] = pack_fill(fills[each], kept[each]);
  }
}

// `start` is the row's first place along its line.
fn convolve(block: u32, line: u32, start: i32) {
  const STEPS = vec4u(0, 1, 2, 3);
  let stride = 1u << (SIDE_BITS * blur.axis);
  let across = (line & (stride - 1)) + (line & ~(stride - 1)) * SIDE;
  let below = neighbour(block, -unit(blur.axis));
  let above = neighbour(block, unit(blur.axis));
  let walled = is_walled(block) || is_walled(below) || is_walled(above);
  var taps = Row();
  var sums = Row();
  var weights = Row();
  var first_open = 0;
  for (var first = -i32(blur.reach); first < i32(ROW + blur.reach); first += 4) {
    let along = start + first;
    let home = select(select(block, above, along >= i32(SIDE)), below, along < 0);
    // Past the last block, space is empty and as open as before.
    let places = select(u32(along) % SIDE + STEPS, vec4u(select(SIDE - 1, 0, along < 0)), home == NONE);
    var four = load(select(home, block, home == NONE) * NODES + across + places * stride, walled);
    if home == NONE {
      four = Four(vec4u(0), vec4f(0), four.weights);
    }
    let next_taps = blur.taps[first / 4 + 2];
    for (var each = 0; each < 4; each++) {
      taps = Row(vec4f(next_taps[each], taps[0].xyz), vec4f(taps[0].w, taps[1].xyz));
      // The nodes from here on see nothing before a cut, and those up to here nothing beyond one.
      if (four.walls[each] & cut_flag(blur.axis, false)) != 0 {
        sums -= from_on(sums, first + each);
        weights -= from_on(weights, first + each);
      }
      var open_taps = taps;
      if first_open > 0 {
        open_taps = from_on(taps, first_open);
      }
      sums += four.fills[each] * open_taps;
      weights += four.weights[each] * open_taps;
      first_open = select(first_open, first + each + 1, (four.walls[each] & cut_flag(blur.axis, true)) != 0);
    }
  }
  let nodes = block * NODES + across + (u32(start) + STEPS) * stride;
  store(nodes, walled, sums[0], weights[0]);
  store(nodes + 4 * stride, walled, sums[1], weights[1]);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  const ROWS = NODES / ROW;
  for (var row = thread.x; row < blocks.head.blocks * ROWS; row += groups.x * THREADS) {
    convolve(row / ROWS, row % LINES, i32(row % ROWS / LINES * ROW));
  }
}
