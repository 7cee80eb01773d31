import package::grid::blocks::{BLOCK_NODES, CORNERS, is_crossed, node_position};
import package::solver::bindings::{blocks, frame, nodes};
import package::solver::forces::apply_forces;
import package::solver::redo::halt_on_overflow;
import package::solver::sums::{NOTE_REFERENCE, NOTE_UNITS, note, sum_at};
import package::solver::world::advance_world;

struct Totals {
  momentum: vec3f,
  mass: f32,
  fill: f32,
}

struct Notes {
  units: vec3f,
  reference: vec3f,
  lines: u32,
}

// The tiles that cover a block at one of their corners, with the notes of the first.
struct Cover {
  notes: Notes,
  first: u32,
  end: u32,
}

var<workgroup> covers: array<Cover, CORNERS>;

fn notes_of(tile: u32) -> Notes {
  let reference = sum_at(tile, NOTE_REFERENCE);
  return Notes(note(tile, NOTE_UNITS).xyz, bitcast<vec3f>(reference.xyz), bitcast<u32>(reference.w));
}

// The tiles of a group add up exactly, as integers; groups add up as floats, in a fixed order.
fn add_tiles(node: u32) -> Totals {
  var totals: Totals;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let index = corner * BLOCK_NODES + node;
    var sum = vec4i(0);
    for (var tile = covers[corner].first; tile < covers[corner].end; tile++) {
      var notes = covers[corner].notes;
      if tile > covers[corner].first {
        notes = notes_of(tile);
      }
      if is_crossed(notes.lines, index) {
        sum += sum_at(tile, index);
      }
      let mass = notes.units.y * f32(sum.w);
      // Momentum on a node whose weight rounded to nothing would give it any speed at all.
      totals.momentum += select(0, notes.units.x, sum.w > 0) * vec3f(sum.xyz) + mass * notes.reference;
      totals.mass += mass;
      totals.fill += notes.units.z * f32(sum.w);
      sum = select(sum, vec4i(0), notes.units.y > 0);
    }
  }
  return totals;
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
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    if node < CORNERS {
      let first = blocks.items[block].first_tile[node];
      covers[node] = Cover(notes_of(first), first, first + blocks.items[block].tile_count[node]);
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
