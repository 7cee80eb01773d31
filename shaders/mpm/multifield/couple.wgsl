// Couples the fields at a node. Those of one fragment, on one side of any wall, get their mean velocity. Between fragments on
// one side there is contact with Coulomb friction (Bardenhagen et al. 2000). They may still close the gap that they had at
// the binning (Nairn et al. 2020).
import constants::{BLOCK_NODES, FIELDS, LEAST_FILL, LEAST_SEPARATION, MIDDLE_WEIGHT, NONE};
import package::mpm::bindings::{blocks, frame, nodes};
import package::mpm::grid::blocks::first_node;
import package::mpm::multifield::keys::{coupling_at, fragment_in, friction_of, moments_at, next_sibling};
import package::mpm::multifield::normals::toward;
import package::mpm::world::is_spare_substep;

// The last word of a field's coupling holds these bits, and above them one more than the next block of its chain.
const PINNED = 1u;
const SAME_FRAGMENT = 2u;
const LINK_SHIFT = 2u;

// The fields of one fragment on one side, which move as one.
struct Cluster {
  moments: vec4f,
  // Before contact, and after it.
  mean: vec3f,
  mass: f32,
  velocity: vec3f,
  fill: f32,
  friction: f32,
  // Its first block, and that of the next cluster.
  first: u32,
  end: u32,
  slides: bool,
  pinned: bool,
  is_single: bool,
}

fn linked_block(word: u32) -> u32 {
  return (word >> LINK_SHIFT) - 1;
}

fn next_in_chain(block: u32, node: u32) -> u32 {
  return linked_block(u32(nodes[coupling_at(block, node)].w));
}

// Most fields of a block have no mass at a given node, and threads that each skip their own would drift apart. So those
// that have are first chained, in ascending order of key. Gives the start of each side's chain.
fn chain_fields(first: u32, node: u32) -> vec2u {
  var starts = vec2u(NONE);
  var fragments = vec2u(NONE);
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let coupling = nodes[coupling_at(block, node)];
    let fragment = fragment_in(block);
    if coupling.x + coupling.y > 0 {
      let beyond = coupling.z > 0;
      let link = (select(starts.x, starts.y, beyond) + 1) << LINK_SHIFT;
      let same = u32(select(fragments.x, fragments.y, beyond) == fragment) * SAME_FRAGMENT;
      nodes[coupling_at(block, node)].w = f32(link | same | (u32(coupling.w) & PINNED));
      starts = select(starts, vec2u(block), vec2(!beyond, beyond));
      fragments = select(fragments, vec2u(fragment), vec2(!beyond, beyond));
    }
  }
  return starts;
}

// Gives the last word of the field's coupling.
fn add_field(cluster: ptr<function, Cluster>, block: u32, node: u32) -> u32 {
  let coupling = nodes[coupling_at(block, node)];
  (*cluster).moments += nodes[moments_at(block, node)];
  (*cluster).mean += coupling.x * nodes[first_node(block, 0) + node].xyz + coupling.y * nodes[first_node(block, FIELDS - 1) + node].xyz;
  (*cluster).mass += coupling.x + coupling.y;
  (*cluster).fill += nodes[first_node(block, 0) + node].w;
  (*cluster).pinned |= (u32(coupling.w) & PINNED) != 0;
  return u32(coupling.w);
}

fn load_cluster(first: u32, node: u32) -> Cluster {
  var cluster = Cluster();
  cluster.first = first;
  cluster.friction = friction_of(fragment_in(first));
  cluster.slides = fragment_in(first) != 0;
  var word = add_field(&cluster, first, node);
  cluster.is_single = (word & SAME_FRAGMENT) == 0;
  while (word & SAME_FRAGMENT) != 0 {
    word = add_field(&cluster, linked_block(word), node);
  }
  cluster.end = linked_block(word);
  cluster.mean /= cluster.mass;
  cluster.velocity = cluster.mean;
  return cluster;
}

fn store_field(block: u32, node: u32, cluster: Cluster, fill: f32, shares_fills: bool) {
  for (var layer = 0u; layer < FIELDS; layer++) {
    let own = &nodes[first_node(block, layer) + node];
    // Alone, a field's liquid goes on slipping along its solid.
    let slip = select(vec3f(0), (*own).xyz - cluster.mean, FIELDS > 1 && cluster.is_single);
    *own = vec4f(cluster.velocity + slip, select((*own).w, fill, shares_fills));
  }
}

fn store_cluster(cluster: Cluster, node: u32, fill: f32, shares_fills: bool) {
  store_field(cluster.first, node, cluster, fill, shares_fills);
  if !cluster.is_single {
    for (var block = next_in_chain(cluster.first, node); block != cluster.end; block = next_in_chain(block, node)) {
      store_field(block, node, cluster, fill, shares_fills);
    }
  }
}

// In cells.
fn gap_between(a: vec4f, b: vec4f) -> f32 {
  let slope = (2 + MIDDLE_WEIGHT) / 4 * distance(a.xyz, b.xyz);
  let unfilled = (1 - a.w - b.w) / max(slope, LEAST_FILL);
  return max(min(unfilled, 2 * (distance(toward(a), toward(b)) - LEAST_SEPARATION)), 0);
}

// How contact changes the velocity of b against that of a.
fn contact_change(a: Cluster, b: Cluster) -> vec3f {
  let between = toward(b.moments) - toward(a.moments);
  let normal = between / max(length(between), 1e-20);
  let approach = dot(a.velocity - b.velocity, normal);
  let excess = max(approach - gap_between(a.moments, b.moments) * frame.cell_size / frame.interval_time, 0);
  let friction = (a.friction + b.friction) / select(1.0, 2.0, a.slides & b.slides);
  let slide = a.velocity - b.velocity - approach * normal;
  let change = min(friction * excess / max(length(slide), 1e-20), 1) * slide + excess * normal;
  return select(change, vec3f(0), a.pinned & b.pinned);
}

// Each cluster meets those after it in turn, whose velocities are kept in the grid. The first meets them all, and adds up
// their fill on the way.
fn couple_chain(start: u32, node: u32, shares_fills: bool) {
  var fill = 0.0;
  for (var first = start; first != NONE;) {
    var a = load_cluster(first, node);
    fill += select(0, a.fill, first == start);
    for (var second = a.end; second != NONE;) {
      var b = load_cluster(second, node);
      fill += select(0, b.fill, first == start);
      let change = contact_change(a, b);
      let share = select(b.mass / (a.mass + b.mass), f32(b.pinned), a.pinned | b.pinned);
      a.velocity -= share * change;
      b.velocity += (1 - share) * change;
      store_cluster(b, node, fill, shares_fills);
      second = b.end;
    }
    store_cluster(a, node, fill, shares_fills);
    first = a.end;
  }
}

// After the grid update, it also gives each field the fill of all on its side, which the volume correction must see.
fn couple(first: u32, node: u32, shares_fills: bool) {
  let starts = chain_fields(first, node);
  for (var side = 0u; side < 2; side++) {
    if starts[side] != NONE && next_in_chain(starts[side], node) != NONE {
      couple_chain(starts[side], node, shares_fills);
    }
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  if is_spare_substep() {
    return;
  }
  for (var place = group.x; place < blocks.head.divided_count; place += groups.x) {
    couple(blocks.items[place].divided_first, node, true);
  }
}
