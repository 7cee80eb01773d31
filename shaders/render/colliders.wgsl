// Rays against the solver's own colliders, so that what is drawn is what the particles feel.
import package::grid::blocks::MIDDLE_CELL;
import package::math::basics::{conjugate, rotate};
import package::render::camera::{NOTHING, Ray, point_on, shot};
import package::shapes::primitives::{PLANE, Surface, primitive_reach};
import package::solver::bindings::{parts, world};
import package::solver::walls::part_surface;

const MOST_STEPS = 96u;
// Of a cell.
const TOUCHING = 0.01;

struct Hit {
  distance: f32,
  part: u32,
}

fn wall_center(wall: u32) -> vec3f {
  return shot.origin + shot.cell_size * (world.walls[wall].whole - f32(MIDDLE_CELL) + world.walls[wall].fraction);
}

// In metres.
fn surface_at(part: u32, point: vec3f) -> Surface {
  let surface = part_surface(part, (point - wall_center(parts[part].wall)) / shot.cell_size);
  return Surface(surface.normal, surface.distance * shot.cell_size);
}

// For patterns that move with a wall.
fn in_wall_frame(part: u32, point: vec3f) -> vec3f {
  let wall = parts[part].wall;
  return rotate(conjugate(world.walls[wall].rotation), point - wall_center(wall));
}

// A container is made of parts turned inside out, and of planes set off from its centre.
fn encloses(part: u32) -> bool {
  return select(parts[part].side < 0, any(parts[part].offset != vec3f(0)), parts[part].primitive == PLANE);
}

// Where a ray passes from free space into a part. From behind, planes and containers cannot be seen.
fn distance_to(part: u32, ray: Ray) -> f32 {
  if parts[part].primitive == PLANE {
    let surface = surface_at(part, ray.start);
    let approach = -dot(surface.normal, ray.direction);
    return select(NOTHING, surface.distance / approach, approach > 0 && surface.distance > 0);
  }
  let shape = parts[part];
  let center = wall_center(shape.wall) + shot.cell_size * rotate(world.walls[shape.wall].rotation, shape.offset);
  let radius = min(shot.cell_size * (primitive_reach(shape.primitive, shape.size, shape.data) + 1), 100 * shot.radius);
  let nearest = dot(center - ray.start, ray.direction);
  let miss = distance(center, point_on(ray, nearest));
  if miss > radius {
    return NOTHING;
  }
  // A container's far wall is found from outside too, walking back towards the eye.
  let half_chord = sqrt(radius * radius - miss * miss);
  var along = max(nearest - shape.side * half_chord, 0);
  for (var step = 0u; step < MOST_STEPS && along >= 0 && abs(along - nearest) <= 1.001 * half_chord; step++) {
    let gap = surface_at(part, point_on(ray, along)).distance;
    if shape.side * gap < TOUCHING * shot.cell_size {
      return along;
    }
    along += max(shape.side * gap, 0.002 * radius * f32(step) / f32(MOST_STEPS)) * shape.side;
  }
  return NOTHING;
}

// The nearest collider that is not a container. A plane that is no floor ends where the scene does.
fn first_solid(ray: Ray) -> Hit {
  var hit = Hit(NOTHING, 0);
  for (var part = 0u; part < shot.part_count; part++) {
    if encloses(part) {
      continue;
    }
    let along = distance_to(part, ray);
    if along >= hit.distance {
      continue;
    }
    let point = point_on(ray, along);
    let cut = parts[part].primitive == PLANE && surface_at(part, point).normal.y < 0.999;
    if !cut || all(abs(point - shot.center) <= shot.half_size) {
      hit = Hit(along, part);
    }
  }
  return hit;
}
