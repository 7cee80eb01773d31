// The distance to a grid of heights. src/shapes/sampled/terrain.ts describes the data.
import constants::{BASE, FAR_BOX, HEIGHTS, LEVELS, QUADS, STEP, TERRAIN_STACK, TOP_LEVEL};
import package::shapes::nearest::{nearest_on_triangle, shape_data, squared, whole_at};

struct Terrain {
  quads: vec2u,
  step: vec2f,
  data: u32,
}

fn quad_at(terrain: Terrain, place: vec2f) -> vec2u {
  return vec2u(clamp(place / terrain.step, vec2f(0), vec2f(terrain.quads - 1)));
}

// At (0, 0), (0, 1), (1, 0) and (1, 1).
fn corner_heights(terrain: Terrain, quad: vec2u) -> vec4f {
  let at = terrain.data + HEIGHTS + quad.y * (terrain.quads.x + 1) + quad.x;
  let next_row = at + terrain.quads.x + 1;
  return vec4f(shape_data[at], shape_data[next_row], shape_data[at + 1], shape_data[next_row + 1]);
}

fn terrain_reach(data: u32, size: vec3f) -> f32 {
  let top = shape_data[data + whole_at(data + LEVELS + whole_at(data + TOP_LEVEL)) + 1];
  let width = shape_data[data + QUADS] * shape_data[data + STEP];
  let depth = shape_data[data + QUADS + 1] * shape_data[data + STEP + 1];
  return size.x * length(vec3f(width, max(top, -shape_data[data + BASE]), depth));
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
  return select(a, b, squared(b) < squared(a));
}

fn away_from_quad(terrain: Terrain, quad: vec2u, p: vec3f) -> vec3f {
  let h = corner_heights(terrain, quad);
  let step = terrain.step;
  let low = vec2f(quad) * step;
  let from_low = p - vec3f(low.x, h.x, low.y);
  let from_high = p - vec3f(low.x + step.x, h.w, low.y + step.y);
  return shorter(
    nearest_on_triangle(from_low, vec3f(0, h.y - h.x, step.y), vec3f(step.x, h.z - h.x, 0)).away,
    nearest_on_triangle(from_high, vec3f(0, h.z - h.w, -step.y), vec3f(-step.x, h.y - h.w, 0)).away,
  );
}

fn pack_node(level: u32, place: vec2u) -> u32 {
  return (level << 24) | (place.y << 12) | place.x;
}

// From the nearest point, given that it is no further than `bound`. `likely` is a quad to try before any other.
fn search_terrain(terrain: Terrain, p: vec3f, bound: vec3f, likely: vec2u, range: f32) -> vec3f {
  var away = bound;
  var stack: array<u32, TERRAIN_STACK>;
  var top = 0u;
  let low = quad_at(terrain, p.xz - length(away));
  let high = quad_at(terrain, p.xz + length(away));
  let span = max(max(high.x - low.x, high.y - low.y), 1);
  let start = min(32 - countLeadingZeros(span - 1), whole_at(terrain.data + TOP_LEVEL));
  for (var j = low.y >> start; j <= high.y >> start; j++) {
    for (var i = low.x >> start; i <= high.x >> start; i++) {
      stack[top] = pack_node(start, vec2u(i, j));
      top++;
    }
  }
  stack[top] = pack_node(0, likely);
  for (top++; top > 0;) {
    top--;
    let level = stack[top] >> 24;
    let node = vec2u(stack[top], stack[top] >> 12) & vec2u(0xfff);
    if any((node << vec2u(level)) >= terrain.quads) {
      continue;
    }
    let row = ((terrain.quads.x - 1) >> level) + 1;
    let at = terrain.data + whole_at(terrain.data + LEVELS + level) + 2 * (node.y * row + node.x);
    let size = f32(1u << level) * terrain.step;
    let corner = vec2f(node) * size;
    let lowest = vec3f(corner.x, shape_data[at], corner.y);
    let from_box = p - clamp(p, lowest, vec3f(corner.x + size.x, shape_data[at + 1], corner.y + size.y));
    if squared(from_box) >= squared(away) {
      continue;
    }
    if length(from_box) > max(range, max(size.x, size.y) / FAR_BOX) {
      away = from_box;
    } else if level == 0 {
      away = shorter(away, away_from_quad(terrain, node, p));
    } else {
      for (var child = 0u; child < 4; child++) {
        stack[top] = pack_node(level - 1, 2 * node + vec2u(child & 1, child >> 1));
        top++;
      }
    }
  }
  return away;
}

// The normal and the distance, for a point from the corner with the lowest x and z.
fn terrain_surface(data: u32, size: vec3f, point: vec3f) -> vec4f {
  let quads = vec2u(whole_at(data + QUADS), whole_at(data + QUADS + 1));
  let terrain = Terrain(quads, vec2f(shape_data[data + STEP], shape_data[data + STEP + 1]), data);
  let extent = vec2f(quads) * terrain.step;
  let lowest = vec3f(0, shape_data[data + BASE], 0);
  let unclamped = point / size.x;
  let p = clamp(unclamped, lowest, vec3f(extent.x, 1e30, extent.y));

  let quad = quad_at(terrain, p.xz);
  let h = corner_heights(terrain, quad);
  let within = p.xz / terrain.step - vec2f(quad);
  let rise = select(h.zy - h.x, h.w - h.yz, within.x + within.y > 1);
  let above = p.y - h.y - dot(rise, within - vec2f(0, 1));
  let slope = rise / terrain.step;
  let likely = quad_at(terrain, p.xz + above / (1 + dot(slope, slope)) * slope);
  var away = search_terrain(terrain, p, vec3f(0, above, 0), likely, size.z / size.x);

  var signed_distance = select(1.0, -1.0, above < 0) * length(away);
  if any(unclamped != p) {
    // Beside or under the grid, by way of the nearest point over it, which is never too long.
    signed_distance = length(vec4f(unclamped - p, max(signed_distance, 0)));
    away = unclamped - p + select(away, vec3f(0), above < 0);
  } else if above < 0 {
    let sides = select(p.xz, p.xz - extent, 2 * p.xz > extent);
    away = shorter(shorter(away, vec3f(0, p.y - lowest.y, 0)), shorter(vec3f(sides.x, 0, 0), vec3f(0, 0, sides.y)));
    signed_distance = -length(away);
  }
  let normal = select(vec3f(0, 1, 0), sign(signed_distance) * normalize(away), squared(away) > 0);
  return vec4f(normal, size.x * signed_distance);
}
