import constants::{BOX, CAPSULE, PLANE, RING, TERRAIN, TRIANGLES};
import package::shapes::nearest::Query;
import package::shapes::terrain::{terrain_reach, terrain_surface};
import package::shapes::triangles::{triangles_reach, triangles_surface};
import package::shapes::up::{from_y_up, to_y_up};

// A signed distance, and the unit normal that points out of the solid.
struct Surface {
  normal: vec3f,
  distance: f32,
}

fn away_from_origin(p: vec3f) -> Surface {
  let distance = length(p);
  return Surface(select(vec3f(0, 1, 0), p / distance, distance > 0), distance);
}

fn box(p: vec3f, half_size: vec3f) -> Surface {
  let side = select(vec3f(1), vec3f(-1), p < vec3f(0));
  let d = abs(p) - half_size;
  if any(d > vec3f(0)) {
    return away_from_origin(side * max(d, vec3f(0)));
  }
  if d.x >= d.y && d.x >= d.z {
    return Surface(vec3f(side.x, 0, 0), d.x);
  }
  if d.y >= d.z {
    return Surface(vec3f(0, side.y, 0), d.y);
  }
  return Surface(vec3f(0, 0, side.z), d.z);
}

// The half-profile of a cone whose apex is up, with p.x as the distance from its axis.
fn cone_profile(p: vec2f, radius: f32, half_height: f32) -> Surface {
  let slant = length(vec2f(radius, 2 * half_height));
  let normal = vec2f(2 * half_height, radius) / slant;
  let from_apex = vec2f(p.x, p.y - half_height);
  let from_side = dot(from_apex, normal);
  let from_base = -half_height - p.y;
  let along_side = from_apex.x * normal.y - from_apex.y * normal.x;
  if along_side < 0 && p.y > half_height {
    return away_from_origin(vec3f(from_apex, 0));
  }
  if along_side > slant && p.x > radius {
    return away_from_origin(vec3f(p.x - radius, p.y + half_height, 0));
  }
  if from_side > from_base {
    return Surface(vec3f(normal, 0), from_side);
  }
  return Surface(vec3f(0, -1, 0), from_base);
}

fn primitive_surface(primitive: u32, size: vec3f, data: u32, p: vec3f) -> Surface {
  return primitive_surface_for(primitive, size, data, p, Query());
}

// With only BAKED_FIELDS no search is compiled, since it would take registers from every particle.
fn primitive_surface_for(primitive: u32, size: vec3f, data: u32, p: vec3f, query: Query) -> Surface {
  if primitive == PLANE {
    return Surface(size, dot(p, size));
  }
  if primitive == BOX {
    return box(p, size);
  }
  let q = to_y_up(p);
  if primitive == CAPSULE {
    let from_axis = away_from_origin(vec3f(q.x, q.y - clamp(q.y, -size.y, size.y), q.z));
    return Surface(from_y_up(from_axis.normal), from_axis.distance - size.x);
  }
  @if(SAMPLED_SHAPES || BAKED_FIELDS)
  if primitive == TRIANGLES {
    let found = triangles_surface(data, size, p, query);
    return Surface(found.xyz, found.w);
  }
  @if(SAMPLED_SHAPES || BAKED_FIELDS)
  if primitive == TERRAIN {
    let found = terrain_surface(data, size, q, query);
    return Surface(from_y_up(found.xyz), found.w);
  }
  let radial = length(q.xz);
  var profile: Surface;
  if primitive == RING {
    profile = box(vec3f(radial - size.z, q.y, 0), vec3f(size.xy, 1e30));
  } else {
    profile = cone_profile(vec2f(radial, q.y), size.x, size.y);
  }
  let outward = select(vec2f(1, 0), q.xz / radial, radial > 0) * profile.normal.x;
  return Surface(from_y_up(vec3f(outward.x, profile.normal.y, outward.y)), profile.distance);
}

// At least as far as a primitive other than a plane reaches from its origin.
fn primitive_reach(primitive: u32, size: vec3f, data: u32) -> f32 {
  @if(SAMPLED_SHAPES)
  if primitive == TRIANGLES {
    return triangles_reach(data, size);
  }
  @if(SAMPLED_SHAPES)
  if primitive == TERRAIN {
    return terrain_reach(data, size);
  }
  return size.x + size.y + size.z;
}
