// Near 1, WGSL's log may be off by 2⁻²¹ and its exp by 3 ulps. A bias of that size in every substep would add up to
// a change of volume, so small strains take the series.
fn log1p(x: f32) -> f32 {
  let t = x / (x + 2);
  return select(log(1 + x), t * (2 + t * t * (2.0 / 3.0 + t * t * (0.4 + t * t * (2.0 / 7.0)))), abs(t) < 0.1);
}

fn expm1(x: f32) -> f32 {
  return select(exp(x) - 1, x * (1 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x / 120)))), abs(x) < 0.1);
}
