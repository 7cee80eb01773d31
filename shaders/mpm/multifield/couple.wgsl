// Couples the fields at a node. Those of one fragment, on one side of any wall, get their mean velocity. Between fragments on
// one side there is contact with Coulomb friction (Bardenhagen et al. 2000). They may still close the gap that they had at
// the binning (Nairn et al. 2020).
import constants::{FIELDS, LEAST_FILL, LEAST_SEPARATION, MIDDLE_WEIGHT, MOST_CLUSTERS, NONE};
import package::mpm::bindings::{frame, nodes};
import package::mpm::grid::blocks::first_node;
import package::mpm::multifield::keys::{coupling_at, fragment_in, friction_of, moments_at, next_sibling};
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

fn couple(first: u32, node: u32) {
  var clusters: array<Cluster, MOST_CLUSTERS>;
  var count = 0u;
  var present = 0u;
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let coupling = nodes[coupling_at(block, node)];
    if coupling.x + coupling.y == 0 {
      continue;
    }
    let name = 2 * fragment_in(block) + u32(coupling.z);
    var at = 0u;
    while at < min(count, MOST_CLUSTERS - 1) && clusters[at].name != name {
      at++;
    }
    if at == count {
      clusters[at] = Cluster(vec4f(0), vec3f(0), 0, vec3f(0), name, 0, false);
      count++;
    }
    present++;
    clusters[at].moments += nodes[moments_at(block, node)];
    clusters[at].mean += coupling.x * nodes[first_node(block, 0) + node].xyz + coupling.y * nodes[first_node(block, FIELDS - 1) + node].xyz;
    clusters[at].mass += coupling.x + coupling.y;
    clusters[at].members++;
    clusters[at].pinned |= coupling.w > 0;
  }
  if present < 2 {
    return;
  }
  for (var b = 0u; b < count; b++) {
    clusters[b].mean /= clusters[b].mass;
    clusters[b].velocity = clusters[b].mean;
    for (var a = 0u; a < b; a++) {
      let change = contact_change(clusters[a], clusters[b]);
      let by_mass = clusters[b].mass / (clusters[a].mass + clusters[b].mass);
      let share = select(by_mass, f32(clusters[b].pinned), clusters[a].pinned || clusters[b].pinned);
      clusters[a].velocity -= share * change;
      clusters[b].velocity += (1 - share) * change;
    }
  }
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let coupling = nodes[coupling_at(block, node)];
    var at = 0u;
    while at < count - 1 && clusters[at].name != 2 * fragment_in(block) + u32(coupling.z) {
      at++;
    }
    for (var layer = 0u; layer < FIELDS && coupling.x + coupling.y > 0; layer++) {
      let own = &nodes[first_node(block, layer) + node];
      // Alone, its liquid goes on slipping along its solid.
      let slip = select(vec3f(0), (*own).xyz - clusters[at].mean, FIELDS > 1 && clusters[at].members == 1);
      *own = vec4f(clusters[at].velocity + slip, (*own).w);
    }
  }
}

// Gives each field the fill of all on its side, which the volume correction must see.
fn share_fills(first: u32, node: u32) {
  var fills = vec2f(0);
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let side = nodes[coupling_at(block, node)].z;
    fills += vec2f(1 - side, side) * nodes[first_node(block, 0) + node].w;
  }
  for (var block = first; block != NONE; block = next_sibling(block)) {
    for (var layer = 0u; layer < FIELDS; layer++) {
      nodes[first_node(block, layer) + node].w = mix(fills.x, fills.y, nodes[coupling_at(block, node)].z);
    }
  }
}
