import constants::DIM;
import package::math::basics::outer;

const MAX_SWEEPS = 6;

// The rotation U and the singular values of F = U Σ Vᵀ. Isotropic materials never need V.
// The values are in no order; the smallest is negative if F is inverted.
struct Svd {
  u: mat3x3f,
  sigma: vec3f,
}

// A column of U, and of Fᵀ U. They are named, not indexed, so that they stay in registers.
struct Axis {
  u: vec3f,
  image: vec3f,
}

fn orthogonalize(first: ptr<function, Axis>, second: ptr<function, Axis>) -> bool {
  let a = *first;
  let b = *second;
  let aa = dot(a.image, a.image);
  let bb = dot(b.image, b.image);
  let ab = dot(a.image, b.image);
  if ab * ab <= max(1e-14 * aa * bb, 1e-36) {
    return false;
  }
  let middle = (bb - aa) / 2;
  let tangent = ab / (middle + select(1.0, -1.0, middle < 0) * sqrt(middle * middle + ab * ab));
  let cosine = inverseSqrt(1 + tangent * tangent);
  let sine = cosine * tangent;
  *first = Axis(cosine * a.u - sine * b.u, cosine * a.image - sine * b.image);
  *second = Axis(sine * a.u + cosine * b.u, sine * a.image + cosine * b.image);
  return true;
}

// One-sided Jacobi.
fn svd(f: mat3x3f) -> Svd {
  let rows = transpose(f);
  var x = Axis(vec3f(1, 0, 0), rows[0]);
  var y = Axis(vec3f(0, 1, 0), rows[1]);
  var z = Axis(vec3f(0, 0, 1), rows[2]);
  for (var sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    var turned = orthogonalize(&x, &y);
    if DIM == 2 {
      break;
    }
    turned |= orthogonalize(&x, &z);
    turned |= orthogonalize(&y, &z);
    if !turned {
      break;
    }
  }
  // Each turn rounds both halves of an axis alike; dividing cancels what would pile up as a false strain.
  let stretch = vec3f(dot(x.image, x.image), dot(y.image, y.image), dot(z.image, z.image));
  let scale = vec3f(dot(x.u, x.u), dot(y.u, y.u), dot(z.u, z.u));
  var sigma = sqrt(stretch / scale);
  if determinant(f) < 0 {
    let flip_x = sigma.x <= sigma.y && (DIM == 2 || sigma.x <= sigma.z);
    let flip_y = !flip_x && (DIM == 2 || sigma.y <= sigma.z);
    sigma = select(sigma, -sigma, vec3(flip_x, flip_y, !flip_x && !flip_y));
  }
  return Svd(mat3x3f(x.u, y.u, z.u), sigma);
}

// U diag(values) Uᵀ.
fn from_principal(u: mat3x3f, values: vec3f) -> mat3x3f {
  return outer(values.x * u[0], u[0]) + outer(values.y * u[1], u[1]) + outer(values.z * u[2], u[2]);
}
