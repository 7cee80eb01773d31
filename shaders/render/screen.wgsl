import package::render::varyings::Screen;

// One triangle that covers the target.
@vertex
fn main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Screen {
  let place = vec2f(vec2u(vertex & 1, vertex >> 1)) * 4 - 1;
  return Screen(vec4f(place, 0, 1), place, instance);
}
