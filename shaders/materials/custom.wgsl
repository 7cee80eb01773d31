// What a user's own material can call. It is put before their source, with a `Parameters` struct made for them.

alias State = package::materials::state::State;
alias Svd = package::math::svd::Svd;

const DIM = constants::DIM;

fn deform(deformation: mat3x3f, gradient: mat3x3f, dt: f32) -> mat3x3f {
  return package::materials::state::deform(deformation, gradient, dt);
}

fn svd(f: mat3x3f) -> Svd {
  return package::math::svd::svd(f);
}

fn from_principal(u: mat3x3f, values: vec3f) -> mat3x3f {
  return package::math::svd::from_principal(u, values);
}

fn diagonal(value: f32) -> mat3x3f {
  return package::math::basics::diagonal(value);
}

fn trace(m: mat3x3f) -> f32 {
  return package::math::basics::trace(m);
}
