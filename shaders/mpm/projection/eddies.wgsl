// The eddy viscosity ν = l² γ̇ of Prandtl's mixing length. It is explicit: the next P2G spreads its stress as MLS-MPM does
// (Hu et al. 2018), through C ← C − (4 ν Δt / Δx²) (C + Cᵀ). At most it takes all of C's strain, so it is always stable.
import package::math::stretch::shear_rate;

// `mixing` is (l / Δx)².
fn mix_eddies(affine: mat3x3f, mixing: f32, dt: f32) -> mat3x3f {
  return affine - min(4 * mixing * shear_rate(affine) * dt, 0.5) * (affine + transpose(affine));
}
