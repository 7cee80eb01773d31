// The logarithm and exponential of a symmetric matrix, with no need for its eigenvectors. If S has no trace, Cayley-Hamilton
// gives S³ = J₂ S + J₃ I. So a power series in S is a I + b S + c S², and only those three numbers are summed.

// The diagonal, and then the entries yz, zx and xy.
alias Symmetric = mat2x3f;

// Up to this J₂, no eigenvalue passes 1/4 in size, and the series are exact to rounding.
const SERIES_REACH = 3.0 / 64;
const LOG_TERMS = 10;
const EXP_TERMS = 6;
// Enough for any exponential that a float can hold.
const MOST_HALVINGS = 9;

fn plus_identity(s: Symmetric, scale: f32) -> Symmetric {
  return Symmetric(s[0] + scale, s[1]);
}

fn diagonal_sum(s: Symmetric) -> f32 {
  return s[0].x + s[0].y + s[0].z;
}

// v vᵀ.
fn dyad(v: vec3f) -> Symmetric {
  return Symmetric(v * v, v.yzx * v.zxy);
}

fn square(s: Symmetric) -> Symmetric {
  let off = s[1] * s[1];
  return Symmetric(s[0] * s[0] + off.yzx + off.zxy, s[1] * (s[0].yzx + s[0].zxy) + s[1].yzx * s[1].zxy);
}

fn to_matrix(s: Symmetric) -> mat3x3f {
  return mat3x3f(s[0].x, s[1].z, s[1].y, s[1].z, s[0].y, s[1].x, s[1].y, s[1].x, s[0].z);
}

// J₂ = S : S / 2.
fn second_invariant(s: Symmetric) -> f32 {
  return dot(s[0], s[0]) / 2 + dot(s[1], s[1]);
}

// Multiplies a I + b S + c S² by S.
fn raised(series: vec3f, s: Symmetric) -> vec3f {
  let third_invariant = s[0].x * s[0].y * s[0].z + 2 * s[1].x * s[1].y * s[1].z - dot(s[0], s[1] * s[1]);
  return vec3f(series.z * third_invariant, series.x + series.z * second_invariant(s), series.y);
}

// The matrix a I + b S + c S².
fn summed(series: vec3f, s: Symmetric) -> Symmetric {
  return plus_identity(series.y * s + series.z * square(s), series.x);
}

// log(I + S), for an S with no trace that is within `SERIES_REACH`.
fn matrix_log1p(s: Symmetric) -> Symmetric {
  var series = vec3f(0);
  for (var term = LOG_TERMS; term > 0; term--) {
    series = raised(vec3f(1 / f32(term), 0, 0) - series, s);
  }
  return summed(series, s);
}

// exp(S) − I, for any S with no trace. A large one is halved, and its result squared.
fn matrix_expm1(s: Symmetric) -> Symmetric {
  var small = s;
  var halvings = 0;
  for (; halvings < MOST_HALVINGS && second_invariant(small) > SERIES_REACH; halvings++) {
    small *= 0.5;
  }
  var series = vec3f(0);
  for (var term = EXP_TERMS; term > 0; term--) {
    series = raised(vec3f(1, 0, 0) + series, small) * (1 / f32(term));
  }
  var result = summed(series, small);
  for (; halvings > 0; halvings--) {
    result = 2 * result + square(result);
  }
  return result;
}
