import constants::DIM;
import package::math::basics::{IDENTITY, outer};

const MAX_SWEEPS = 6;

// The rotation U and the singular values of F = U Σ Vᵀ. Isotropic materials never need V.
// The values are in no order; the smallest is negative if F is inverted.
struct Svd {
  u: mat3x3f,
  sigma: vec3f,
}

fn orthogonalize(columns: ptr<function, mat3x3f>, u: ptr<function, mat3x3f>, p: u32, q: u32) -> bool {
  let a = (*columns)[p];
  let b = (*columns)[q];
  let pp = dot(a, a);
  let qq = dot(b, b);
  let pq = dot(a, b);
  if pq * pq <= max(1e-14 * pp * qq, 1e-36) {
    return false;
  }
  let middle = (qq - pp) / 2;
  let tangent = pq / (middle + select(1.0, -1.0, middle < 0) * sqrt(middle * middle + pq * pq));
  let cosine = inverseSqrt(1 + tangent * tangent);
  let sine = cosine * tangent;
  (*columns)[p] = cosine * a - sine * b;
  (*columns)[q] = sine * a + cosine * b;
  let first = (*u)[p];
  (*u)[p] = cosine * first - sine * (*u)[q];
  (*u)[q] = sine * first + cosine * (*u)[q];
  return true;
}

// One-sided Jacobi.
fn svd(f: mat3x3f) -> Svd {
  var columns = transpose(f);
  var u = IDENTITY;
  for (var sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    var turned = orthogonalize(&columns, &u, 0, 1);
    if DIM == 2 {
      break;
    }
    turned |= orthogonalize(&columns, &u, 0, 2);
    turned |= orthogonalize(&columns, &u, 1, 2);
    if !turned {
      break;
    }
  }
  // Each turn rounds a column of both matrices alike; dividing cancels what would pile up as a false strain.
  let stretch = vec3f(dot(columns[0], columns[0]), dot(columns[1], columns[1]), dot(columns[2], columns[2]));
  let scale = vec3f(dot(u[0], u[0]), dot(u[1], u[1]), dot(u[2], u[2]));
  var sigma = sqrt(stretch / scale);
  if determinant(f) < 0 {
    let x = sigma.x <= sigma.y && (DIM == 2 || sigma.x <= sigma.z);
    let y = !x && (DIM == 2 || sigma.y <= sigma.z);
    sigma = select(sigma, -sigma, vec3(x, y, !x && !y));
  }
  return Svd(u, sigma);
}

// U diag(values) Uᵀ.
fn from_principal(u: mat3x3f, values: vec3f) -> mat3x3f {
  return outer(values.x * u[0], u[0]) + outer(values.y * u[1], u[1]) + outer(values.z * u[2], u[2]);
}
