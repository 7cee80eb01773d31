// The distance to a grid of heights. src/shapes/sampled/terrain.ts describes the data.
import constants::{
  BASE, FAR_BOX, HEIGHTS, LEVELS, NEED_BOUND, NEED_CONTACT, QUADS, SLOPE_VERTICES, STEP, TERRAIN_STACK, TOP_LEVEL
};
import package::shapes::nearest::{Query, nearest_on_triangle, shape_data, squared, whole_at, word_at};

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
  return vec4f(word_at(at), word_at(next_row), word_at(at + 1), word_at(next_row + 1));
}

fn terrain_reach(data: u32, size: vec3f) -> f32 {
  let top = word_at(data + whole_at(data + LEVELS + whole_at(data + TOP_LEVEL)) + 1);
  let width = word_at(data + QUADS) * word_at(data + STEP);
  let depth = word_at(data + QUADS + 1) * word_at(data + STEP + 1);
  return size.x * length(vec3f(width, max(top, -word_at(data + BASE)), depth));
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
  top++;
  while top > 0 {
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
    let lowest = vec3f(corner.x, word_at(at), corner.y);
    let from_box = p - clamp(p, lowest, vec3f(corner.x + size.x, word_at(at + 1), corner.y + size.y));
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

struct Ground {
  // From the nearest point of the top, and from the point straight below.
  away: vec3f,
  above: f32,
  found: bool,
}

// Over gentle ground the distance is the height times the cosine of the slope. Both ranges are in the data's units.
fn estimate_ground(terrain: Terrain, field: u32, p: vec3f, need: u32, range: f32, exact_range: f32) -> Ground {
  let quad = quad_at(terrain, p.xz);
  let within = p.xz / terrain.step - vec2f(quad);
  let low = field + SLOPE_VERTICES / 4 + quad.y * (terrain.quads.x + 1) + quad.x;
  let a = shape_data[low];
  let b = shape_data[low + 1];
  let c = shape_data[low + terrain.quads.x + 1];
  let d = shape_data[low + terrain.quads.x + 2];
  // The height and the cosine, across the triangle; and how far it is to steep ground and to bent ground.
  let second = within.x + within.y > 1;
  let rise_x = select(b.xy - a.xy, d.xy - c.xy, second);
  let rise_z = select(c.xy - a.xy, d.xy - b.xy, second);
  let here = c.xy + rise_x * within.x + rise_z * (within.y - 1);
  let calm = min(min(a.zw, b.zw), min(c.zw, d.zw));
  let above = p.y - here.x;
  let reach = min(abs(above), select(exact_range, range, need == NEED_BOUND));
  let bound = min(above * shape_data[field].x, calm.x);
  let gentle = calm.y > min(reach, range);
  let slope = vec2f(rise_x.x, rise_z.x) / terrain.step;
  let cosine = select(inverseSqrt(1 + dot(slope, slope)), here.y, gentle);
  let lean = select(vec2f(0), above / cosine * vec2f(rise_x.y, rise_z.y) / terrain.step, gentle) - slope;
  let away = select(above * cosine, bound, need == NEED_BOUND) * normalize(vec3f(lean.x, 1, lean.y));
  return Ground(away, above, calm.x > reach && (gentle || need != NEED_CONTACT || bound > range));
}

fn search_ground(terrain: Terrain, p: vec3f, exact_range: f32) -> Ground {
  let quad = quad_at(terrain, p.xz);
  let h = corner_heights(terrain, quad);
  let within = p.xz / terrain.step - vec2f(quad);
  let rise = select(h.zy - h.x, h.w - h.yz, within.x + within.y > 1);
  let above = p.y - h.y - dot(rise, within - vec2f(0, 1));
  let slope = rise / terrain.step;
  let likely = quad_at(terrain, p.xz + above / (1 + dot(slope, slope)) * slope);
  return Ground(search_terrain(terrain, p, vec3f(0, above, 0), likely, exact_range), above, true);
}

// The normal and the distance, for a point from the corner with the lowest x and z.
fn terrain_surface(data: u32, size: vec3f, point: vec3f, query: Query) -> vec4f {
  let quads = vec2u(whole_at(data + QUADS), whole_at(data + QUADS + 1));
  let terrain = Terrain(quads, vec2f(word_at(data + STEP), word_at(data + STEP + 1)), data);
  let extent = vec2f(quads) * terrain.step;
  let lowest = vec3f(0, word_at(data + BASE), 0);
  let unclamped = point / size.x;
  let p = clamp(unclamped, lowest, vec3f(extent.x, 1e30, extent.y));

  @if(!SAMPLED_SHAPES) let has_field = true;
  @else let has_field = query.field > 0;
  var ground = Ground();
  if has_field {
    ground = estimate_ground(terrain, query.field, p, query.need, query.range / size.x, size.z / size.x);
  }
  @if(SAMPLED_SHAPES)
  if !ground.found {
    ground = search_ground(terrain, p, size.z / size.x);
  }
  let above = ground.above;
  var away = ground.away;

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
