import package::grid::blocks::{
  BLOCK_NODES, BLOCK_SIDE, CORNERS, corner_offset, is_crossed, node_in_block, node_position
};
import package::solver::bindings::{blocks, frame, nodes};
import package::solver::forces::apply_forces;
import package::solver::redo::halt_on_overflow;
import package::solver::sums::{NOTE_REFERENCE, NOTE_UNITS, note, sum_at};
import package::solver::world::advance_world;

const BATCH = 4u;

struct Totals {
  momentum: vec3f,
  mass: f32,
  fill: f32,
}

struct Notes {
  units: vec3f,
  tiles: u32,
  reference: vec3f,
  lines: u32,
}

// The tiles that cover a block at one of their corners, with their notes if there is just one.
struct Cover {
  notes: Notes,
  first: u32,
  end: u32,
}

var<workgroup> covers: array<Cover, CORNERS>;
// A bit for each corner that has several tiles.
var<workgroup> crowded_corners: atomic<u32>;

fn notes_of(tile: u32) -> Notes {
  let reference = sum_at(tile, NOTE_REFERENCE);
  let units = note(tile, NOTE_UNITS);
  return Notes(units.xyz, u32(units.w), bitcast<vec3f>(reference.xyz), bitcast<u32>(reference.w));
}

fn is_touched(lines: u32, corner: u32, node: u32) -> bool {
  return is_crossed(lines, corner_offset(corner) * BLOCK_SIDE + node_in_block(node));
}

// Reads a few tiles at a time, with no branch, so that they wait for memory together.
fn group_sum(first: u32, count: u32, corner: u32, node: u32) -> vec4i {
  var sum = vec4i(0);
  for (var done = 0u; done < count; done += BATCH) {
    for (var next = 0u; next < BATCH; next++) {
      let tile = first + min(done + next, count - 1);
      let counts = (done + next < count) & is_touched(notes_of(tile).lines, corner, node);
      sum += i32(counts) * sum_at(tile, corner * BLOCK_NODES + node);
    }
  }
  return sum;
}

fn add_sum(totals: ptr<function, Totals>, notes: Notes, sum: vec4i) {
  let mass = notes.units.y * f32(sum.w);
  // Momentum on a node whose weight rounded to nothing would give it any speed at all.
  (*totals).momentum += select(0, notes.units.x, sum.w > 0) * vec3f(sum.xyz) + mass * notes.reference;
  (*totals).mass += mass;
  (*totals).fill += notes.units.z * f32(sum.w);
}

// The tiles of a group add up exactly, as integers; groups add up as floats, in a fixed order.
fn add_tiles(node: u32) -> Totals {
  // Most corners have one tile. Those are read with no branch, so that all wait for memory together.
  var only: array<vec4i, CORNERS>;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let index = corner * BLOCK_NODES + node;
    let touched = is_touched(covers[corner].notes.lines, corner, node);
    only[corner] = select(vec4i(0), sum_at(covers[corner].first, select(NOTE_UNITS, index, touched)), touched);
  }
  var totals: Totals;
  for (var corner = 0u; corner < CORNERS; corner++) {
    add_sum(&totals, covers[corner].notes, only[corner]);
  }
  for (var left = atomicLoad(&crowded_corners); left != 0; left &= left - 1) {
    let corner = firstTrailingBit(left);
    for (var tile = covers[corner].first; tile < covers[corner].end;) {
      let notes = notes_of(tile);
      add_sum(&totals, notes, group_sum(tile, notes.tiles, corner, node));
      tile += max(notes.tiles, 1);
    }
  }
  return totals;
}

fn find_cover(block: u32, corner: u32) {
  let first = blocks.items[block].first_tile[corner];
  let count = blocks.items[block].tile_count[corner];
  var notes: Notes;
  if count == 1 {
    notes = notes_of(first);
  }
  covers[corner] = Cover(notes, first, first + count);
  if count > 1 {
    atomicOr(&crowded_corners, 1u << corner);
  } else {
    atomicAnd(&crowded_corners, ~(1u << corner));
  }
}

// Turns the tiles' sums into the nodes' velocities a substep later. The first workgroups also move the world on.
@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  if blocks.head.ready != 0 {
    advance_world(group.x * BLOCK_NODES + node, groups.x * BLOCK_NODES);
    if group.x == 0 && node == BLOCK_NODES - 1 {
      halt_on_overflow();
    }
  }
  // The first workgroup is the last to be given a block.
  for (var block = select(group.x, groups.x, group.x == 0) - 1; block < blocks.head.count; block += groups.x) {
    if node < CORNERS {
      find_cover(block, node);
    }
    workgroupBarrier();
    let totals = add_tiles(node);
    let fallen = totals.momentum / totals.mass + frame.dt * frame.gravity;
    let forced = apply_forces(fallen, node_position(blocks.items[block].key, node));
    let velocity = select(vec3f(0), forced, totals.mass > 0);
    nodes[block * BLOCK_NODES + node] = vec4f(velocity, totals.fill);
    workgroupBarrier();
  }
}
