// The backdrop and the colliders of a 2D scene.
import package::mpm::bindings::{pieces, world};
import package::render::backdrop::backdrop_or_target;
import package::render::camera::{NO_HIT, depth_of, point_in_plane, pixels_per_metre, state};
import package::render::colliders::{encloses, in_collider_frame, surface_at};
import package::render::varyings::{Opaque, Screen};

const STEEL = vec3f(0.2, 0.22, 0.26);
// Of free bodies.
const WOOD = vec3f(0.9, 0.42, 0.12);
const NIGHT = vec3f(0.004, 0.007, 0.014);
const DUSK = vec3f(0.012, 0.022, 0.042);

@fragment
fn main(screen: Screen) -> Opaque {
  let point = point_in_plane(screen.pixel.xy);
  var gap = NO_HIT;
  var nearest = 0u;
  for (var piece = 0u; piece < state.piece_count; piece++) {
    let distance = surface_at(piece, point).distance;
    if distance < gap && (state.draws_backdrop != 0 || !encloses(piece)) {
      gap = distance;
      nearest = piece;
    }
  }
  let behind = backdrop_or_target(mix(DUSK, NIGHT, 0.5 + 0.5 * screen.place.y), screen.pixel.xy);
  let pixels_in = -gap * pixels_per_metre(depth_of(point));
  if pixels_in <= -0.5 {
    return Opaque(behind, vec2f(NO_HIT, 0), 1);
  }
  // Hatching shows how a collider turns.
  let local = in_collider_frame(nearest, point);
  let hatch = smoothstep(0.2, 0.3, abs(fract((local.x + local.y) * 24 / state.radius) - 0.5));
  let rim = saturate(1 + state.size.x / 500 - pixels_in);
  let own = select(STEEL, WOOD, world.colliders[pieces[nearest].collider].mass > 0);
  let solid = own * mix(select(0.3, 0.12, encloses(nearest)) * (1 + 0.15 * hatch), 1.2, rim);
  return Opaque(mix(behind, vec4f(solid, 1), saturate(pixels_in + 0.5)), vec2f(depth_of(point), 0), 1);
}
