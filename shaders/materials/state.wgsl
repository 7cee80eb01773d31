// What a particle remembers. It starts as the identity and zeros.
struct State {
  // The elastic deformation gradient. 2D is plane strain.
  deformation: mat3x3f,
  history: vec4f,
}

// The equivalent plastic strain of one update. It lies apart from `State`, whose members users' materials rely on.
var<private> plastic_flow: f32;

// Adds √(2/3 ε : ε) for a plastic strain ε of this norm.
fn add_plastic_strain(norm: f32) {
  plastic_flow += sqrt(2.0 / 3.0) * norm;
}

// F += dt ∇v F.
fn deform(deformation: mat3x3f, gradient: mat3x3f, dt: f32) -> mat3x3f {
  return deformation + (dt * gradient) * deformation;
}
