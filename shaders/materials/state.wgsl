// What a particle remembers. It starts as the identity and zeros.
struct State {
  // The elastic deformation gradient. 2D is plane strain.
  deformation: mat3x3f,
  history: vec4f,
}

// F += dt ∇v F.
fn deform(deformation: mat3x3f, gradient: mat3x3f, dt: f32) -> mat3x3f {
  return deformation + (dt * gradient) * deformation;
}
