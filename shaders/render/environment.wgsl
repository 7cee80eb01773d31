// The backdrop, the floor and the colliders of a 3D scene.
import constants::PLANE;
import package::mpm::bindings::{pieces, world};
import package::render::backdrop::{backdrop_or_target, target_depth_at};
import package::render::camera::{NO_HIT, Ray, buffer_depth, depth_of, eye_ray, pixels_per_metre, point_on, state};
import package::render::colliders::{distance_to, encloses, first_solid, in_collider_frame, surface_at};
import package::render::light::{GROUND, lit};
import package::render::varyings::{Opaque, Screen};
import package::shapes::up::{from_y_up, to_y_up};

const DARK = vec3f(0.003, 0.008, 0.022);
const STONE = vec3f(0.62, 0.57, 0.5);
// Of free bodies.
const WOOD = vec3f(0.6, 0.27, 0.07);

fn pixel_metres(point: vec3f) -> f32 {
  return 1 / pixels_per_metre(depth_of(point));
}

// Tiles give refraction something to bend. They fade before they are small enough to shimmer.
fn floor_color(point: vec3f, place: vec2f, ray: Ray, normal: vec3f) -> vec3f {
  let side = state.radius / 10;
  let blur = pixel_metres(point) / (side * max(abs(dot(ray.direction, normal)), 0.02));
  let wave = clamp((abs(fract(place / (2 * side) + 0.25) - 0.5) - 0.25) * 4 / blur, vec2f(-1), vec2f(1));
  let tiles = GROUND * (1 + 0.13 * wave.x * wave.y * saturate(1.2 - blur));
  // A pool of light: liquid is clear over a bright floor, and spray stands out against the dark beyond it.
  let away = length(to_y_up(point - state.center).xz / (abs(to_y_up(state.half_size).xz) + 0.3 * state.radius));
  // Red fades first, so that the dusk is blue and not grey.
  let pool = 1 / (1 + vec3f(2.2, 1.3, 0.62) * pow(0.76 * away + 1e-3, 5.5));
  return mix(DARK, lit(tiles, 0, point, normal, ray.direction), pool);
}

// How much of a pixel a container's far side covers: it is glass, drawn by its edges.
fn glass(ray: Ray, before: f32) -> f32 {
  var cover = 0.0;
  for (var piece = 0u; piece < state.piece_count; piece++) {
    if !encloses(piece) {
      continue;
    }
    let along = distance_to(piece, ray);
    if along >= NO_HIT || along > before + state.cell_size {
      continue;
    }
    let point = point_on(ray, along);
    var to_edge = NO_HIT;
    for (var other = 0u; other < state.piece_count; other++) {
      if other != piece && pieces[other].collider == pieces[piece].collider {
        to_edge = min(to_edge, surface_at(other, point).distance);
      }
    }
    let width = max(1.5 * pixel_metres(point), 0.003 * state.radius);
    let grazing = 1 - abs(dot(surface_at(piece, point).normal, ray.direction));
    let pane = 0.004 + select(0.25 * grazing * grazing, 0, pieces[piece].primitive == PLANE);
    cover = max(cover, select(0, pane + 0.12 * saturate(1.5 - to_edge / width), to_edge >= 0));
  }
  return cover;
}

@fragment
fn main(screen: Screen) -> Opaque {
  let ray = eye_ray(screen.pixel.xy);
  let hit = first_solid(ray);
  let climb = to_y_up(ray.direction).y;
  let to_ground = (state.ground - to_y_up(ray.start).y) / climb;
  let grounded = state.has_ground != 0 && climb < 0 && to_ground > 0 && to_ground < hit.distance;
  let along = select(hit.distance, to_ground, grounded);
  let point = point_on(ray, along);
  let depth = select(depth_of(point), NO_HIT, along >= NO_HIT);
  let callers_depth = target_depth_at(screen.pixel.xy);
  // Where the caller has drawn a collider too, its own picture of it wins.
  if callers_depth < NO_HIT && callers_depth < depth + 0.1 * state.cell_size {
    return Opaque(backdrop_or_target(vec3f(0), screen.pixel.xy), vec2f(callers_depth, 1), buffer_depth(callers_depth));
  }
  var color = vec4f(0, 0, 0, 1);
  if grounded {
    color = vec4f(floor_color(point, to_y_up(point - state.center).xz, ray, from_y_up(vec3f(0, 1, 0))), 1);
  } else if along >= NO_HIT {
    color = backdrop_or_target(DARK, screen.pixel.xy);
  } else {
    let normal = surface_at(hit.piece, point).normal;
    if pieces[hit.piece].primitive == PLANE && to_y_up(normal).y > 0.3 {
      color = vec4f(floor_color(point, to_y_up(in_collider_frame(hit.piece, point)).xz, ray, normal), 1);
    } else {
      let own = select(STONE, WOOD, world.colliders[pieces[hit.piece].collider].mass > 0);
      color = vec4f(lit(own, 0.25, point, normal, ray.direction), 1);
    }
  }
  if state.draws_backdrop != 0 {
    color = mix(color, vec4f(0.85, 0.93, 1, 1), glass(ray, along));
  }
  return Opaque(color, vec2f(depth, 0), buffer_depth(depth));
}
