import package::render::camera::{Ray, state};
import package::render::colliders::first_solid;
import package::render::varyings::{Screen, Shadow};

@fragment
fn main(screen: Screen) -> Shadow {
  let start = (state.sun_view_inverse * vec4f(screen.place, -1, 1)).xyz;
  let distance = first_solid(Ray(start, -state.sun)).distance;
  return Shadow(vec4f(0, 0, 0, 1), min(distance / state.radius - 1, 1));
}
