import package::render::camera::{Ray, shot};
import package::render::colliders::first_solid;
import package::render::varyings::{Screen, Shadow};

@fragment
fn main(screen: Screen) -> Shadow {
  let start = (shot.sun_view_inverse * vec4f(screen.place, -1, 1)).xyz;
  let distance = first_solid(Ray(start, -shot.sun)).distance;
  return Shadow(vec4f(0, 0, 0, 1), min(distance / shot.radius - 1, 1));
}
