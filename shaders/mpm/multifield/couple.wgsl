// Couples the fields at a node. Those of one fragment, on one side of any wall, get their mean velocity. Between fragments on
// one side there is contact with Coulomb friction (Bardenhagen et al. 2000). They may still close the gap that they had at
// the binning (Nairn et al. 2020).
import constants::{BLOCK_NODES, FIELDS, LEAST_FILL, LEAST_SEPARATION, MIDDLE_WEIGHT, NONE};
import package::mpm::bindings::{blocks, frame, nodes, world};
import package::mpm::grid::blocks::first_node;
import package::mpm::multifield::keys::{coupling_at, first_sibling, fragment_in, friction_of, is_divided, moments_at, next_sibling};
import package::mpm::multifield::normals::toward;

// Fields that move as one.
struct Cluster {
  moments: vec4f,
  // Before contact, and after it.
  mean: vec3f,
  mass: f32,
  velocity: vec3f,
  // Twice the fragment, and the side.
  name: u32,
  members: u32,
  pinned: bool,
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
  let excess = approach - gap_between(a.moments, b.moments) * frame.cell_size / frame.interval_time;
  if excess <= 0 || a.name % 2 != b.name % 2 || (a.pinned && b.pinned) {
    return vec3f(0);
  }
  let friction = (friction_of(a.name / 2) + friction_of(b.name / 2)) / select(1.0, 2.0, min(a.name, b.name) > 1);
  let slide = a.velocity - b.velocity - approach * normal;
  return min(friction * excess / max(length(slide), 1e-20), 1) * slide + excess * normal;
}

// A bit for each of a node's fields that has mass there. The last bit stands for all further ones.
fn fields_at(first: u32, node: u32) -> u32 {
  var present = 0u;
  var place = 0u;
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let coupling = nodes[coupling_at(block, node)];
    present |= u32(coupling.x + coupling.y > 0) << min(place, 31);
    place++;
  }
  return present;
}

// Most fields of a block have no mass at a given node, and waiting for their words would take most of the time.
struct Walk {
  block: u32,
  present: u32,
}

fn step_on(walk: Walk) -> Walk {
  return Walk(next_sibling(walk.block), u32(i32(walk.present) >> 1));
}

// To the first field from here on that is present.
fn settled(start: Walk) -> Walk {
  var walk = start;
  while walk.block != NONE && walk.present % 2 == 0 {
    walk = step_on(walk);
  }
  return walk;
}

// Whether the cluster takes the field.
fn join(cluster: ptr<function, Cluster>, field: Cluster) -> bool {
  if (*cluster).members > 0 && (*cluster).name != field.name {
    return false;
  }
  (*cluster).name = field.name;
  (*cluster).moments += field.moments;
  (*cluster).mean += field.mean;
  (*cluster).mass += field.mass;
  (*cluster).members++;
  (*cluster).pinned |= field.pinned;
  return true;
}

fn averaged(sums: Cluster) -> Cluster {
  var cluster = sums;
  cluster.mean /= select(1, cluster.mass, cluster.members > 0);
  cluster.velocity = cluster.mean;
  return cluster;
}

fn touch(a: ptr<function, Cluster>, b: ptr<function, Cluster>) {
  if (*a).members > 0 && (*b).members > 0 {
    let change = contact_change(*a, *b);
    let share = select((*b).mass / ((*a).mass + (*b).mass), f32((*b).pinned), (*a).pinned || (*b).pinned);
    (*a).velocity -= share * change;
    (*b).velocity += (1 - share) * change;
  }
}

// Its velocity, and 1 if that is a change. Alone, a field's liquid goes on slipping along its solid.
fn outcome_of(cluster: Cluster) -> vec4f {
  return select(vec4f(cluster.velocity, 0), vec4f(cluster.velocity - cluster.mean, 1), FIELDS > 1 && cluster.members == 1);
}

fn name_at(block: u32, node: u32) -> u32 {
  return 2 * fragment_in(block) + u32(nodes[coupling_at(block, node)].z);
}

// One field as a cluster of its own, with its momentum in place of the mean.
fn field_at(block: u32, node: u32) -> Cluster {
  let coupling = nodes[coupling_at(block, node)];
  let momentum = coupling.x * nodes[first_node(block, 0) + node].xyz + coupling.y * nodes[first_node(block, FIELDS - 1) + node].xyz;
  return Cluster(nodes[moments_at(block, node)], momentum, coupling.x + coupling.y, vec3f(0), name_at(block, node), 1, coupling.w > 0);
}

// What a field adds to the fill of each side.
fn fills_of(block: u32, node: u32) -> vec2f {
  let side = nodes[coupling_at(block, node)].z;
  return vec2f(1 - side, side) * nodes[first_node(block, 0) + node].w;
}

fn write_field(block: u32, node: u32, outcome: vec4f, fills: vec2f, shares_fills: bool) {
  let coupling = nodes[coupling_at(block, node)];
  for (var layer = 0u; layer < FIELDS && coupling.x + coupling.y > 0; layer++) {
    let own = &nodes[first_node(block, layer) + node];
    let velocity = outcome.xyz + select(vec3f(0), (*own).xyz, FIELDS > 1 && outcome.w > 0);
    *own = vec4f(velocity, select((*own).w, mix(fills.x, fills.y, coupling.z), shares_fills));
  }
}

// The fields of one fragment follow each other.
fn next_fragment(start: Walk) -> Walk {
  var walk = start;
  while walk.block != NONE && fragment_in(walk.block) == fragment_in(start.block) {
    walk = settled(step_on(walk));
  }
  return walk;
}

// The fields on one side, of the fragment that begins at `first`.
fn load_cluster(first: u32, node: u32, side: u32) -> Cluster {
  var cluster = Cluster();
  for (var block = first; block != NONE && fragment_in(block) == fragment_in(first); block = next_sibling(block)) {
    let field = field_at(block, node);
    _ = field.mass > 0 && field.name % 2 == side && join(&cluster, field);
  }
  return averaged(cluster);
}

fn store_cluster(first: u32, node: u32, cluster: Cluster, fills: vec2f, shares_fills: bool) {
  for (var block = first; block != NONE && fragment_in(block) == fragment_in(first); block = next_sibling(block)) {
    if name_at(block, node) == cluster.name {
      write_field(block, node, outcome_of(cluster), fills, shares_fills);
    }
  }
}

// For any number of fields. Each cluster meets those before it in turn, whose velocities are kept in the grid.
fn couple_many(start: Walk, node: u32, shares_fills: bool) {
  var fills = vec2f(0);
  for (var walk = start; walk.block != NONE; walk = settled(step_on(walk))) {
    fills += fills_of(walk.block, node);
  }
  for (var side = 0u; side < 2; side++) {
    for (var second = start; second.block != NONE; second = next_fragment(second)) {
      var b = load_cluster(second.block, node, side);
      if b.members == 0 {
        continue;
      }
      for (var first = start; first.block != second.block; first = next_fragment(first)) {
        var a = load_cluster(first.block, node, side);
        touch(&a, &b);
        if any(a.velocity != a.mean) {
          store_cluster(first.block, node, a, fills, shares_fills);
        }
      }
      store_cluster(second.block, node, b, fills, shares_fills);
    }
  }
}

// The same for up to four fields, as nearly every node has. Their clusters stay in registers.
fn couple_few(start: Walk, node: u32, shares_fills: bool) {
  var a = Cluster();
  var b = Cluster();
  var c = Cluster();
  var d = Cluster();
  var fills = vec2f(0);
  for (var walk = start; walk.block != NONE; walk = settled(step_on(walk))) {
    let field = field_at(walk.block, node);
    fills += fills_of(walk.block, node);
    _ = join(&a, field) || join(&b, field) || join(&c, field) || join(&d, field);
  }
  a = averaged(a);
  b = averaged(b);
  c = averaged(c);
  d = averaged(d);
  touch(&a, &b);
  touch(&a, &c);
  touch(&b, &c);
  touch(&a, &d);
  touch(&b, &d);
  touch(&c, &d);
  for (var walk = start; walk.block != NONE; walk = settled(step_on(walk))) {
    let name = name_at(walk.block, node);
    let later = select(outcome_of(d), outcome_of(c), name == c.name);
    let outcome = select(select(later, outcome_of(b), name == b.name), outcome_of(a), name == a.name);
    write_field(walk.block, node, outcome, fills, shares_fills);
  }
}

// After the grid update, it also gives each field the fill of all on its side, which the volume correction must see.
fn couple(first: u32, node: u32, shares_fills: bool) {
  let present = fields_at(first, node);
  if countOneBits(present) > 4 || i32(present) < 0 {
    couple_many(settled(Walk(first, present)), node, shares_fills);
  } else if countOneBits(present) > 1 {
    couple_few(settled(Walk(first, present)), node, shares_fills);
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  if frame.covering != 0 && world.clock.spare != 0 {
    return;
  }
  for (var first = group.x; first < blocks.head.count; first += groups.x) {
    if first_sibling(first) == first && is_divided(first) {
      couple(first, node, true);
    }
  }
}
