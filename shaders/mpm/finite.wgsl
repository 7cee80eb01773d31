import package::mpm::bindings::frame;

// A compiler may assume that no float is NaN or infinite, and fold a test for them away. It cannot know this limit.
fn is_finite(value: f32) -> bool {
  return (bitcast<u32>(value) & 0x7f800000u) < select(0x7f800000u, 0, frame.layers == 0);
}
