// 64-bit integers, low word first. Their sums do not depend on the order of threads, and have range to spare.

fn add_wide(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn negate_wide(a: vec2u) -> vec2u {
  return add_wide(~a, vec2u(1, 0));
}

fn widen(value: i32) -> vec2u {
  return bitcast<vec2u>(vec2i(value, value >> 31));
}

fn to_wide(value: f32) -> vec2u {
  let size = round(abs(value));
  let high = floor(size * 0x1p-32f);
  let wide = vec2u(u32(size - high * 0x1p32f), u32(high));
  return select(wide, negate_wide(wide), value < 0);
}

fn from_wide(wide: vec2u) -> f32 {
  let negative = wide.y >= 0x80000000u;
  let size = vec2f(select(wide, negate_wide(wide), negative));
  return select(1.0, -1.0, negative) * (size.x + size.y * 0x1p32f);
}

// What to add to the high word, once `wide` has been added to a low word that held `before`.
fn high_part(wide: vec2u, before: u32) -> u32 {
  return add_wide(wide, vec2u(before, 0)).y;
}
