import package::render::camera::{Ray, state};
import package::render::colliders::first_solid;
import package::render::varyings::Screen;

@fragment
fn main(screen: Screen) -> @location(0) f32 {
  let start = (state.sun_view_inverse * vec4f(screen.place, -1, 1)).xyz;
  let distance = first_solid(Ray(start, -state.sun)).distance;
  return min(distance / state.radius - 1, 1);
}
