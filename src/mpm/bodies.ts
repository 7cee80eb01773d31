// What a named body's particles add up to, and a push on them. With r the arm from the centre of mass and q the same arm as the
// body was made, Σ m r qᵀ gives the rotation that fits best (Müller et al. 2005).
import { mat3, vec3 } from 'gl-matrix';
import { createMat3, lift, mapAxes, type Vec3 } from '../math/vectors.ts';
import { toGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { spinFrom, STENCIL_SPREAD, type BodySums, type IdRange, type Push } from './body-sums.ts';
import { ID, Particle, REST, ROW, type ParticleStore } from './particles.ts';

function* particlesOf(scene: ResolvedScene, store: ParticleStore, body: IdRange): Iterable<[Particle, number]> {
  const particle = new Particle();
  for (let index = 0; index < store.count; index++) {
    const place = store.rows[ROW * index + ID] - body.firstId;
    if (place < 0 || place >= body.count) continue;
    store.load(index, particle, scene.materials);
    store.loadMotion(particle);
    yield [particle, place];
  }
}

export function measureBody(scene: ResolvedScene, store: ParticleStore, body: IdRange): BodySums {
  const { dim, cellSize } = scene;
  const rest = body.restPositions();
  const position = lift();
  const velocity = lift();
  const angularMomentum = lift();
  const arm = lift();
  const turn = lift();
  const [spread, fit] = [createMat3().fill(0), createMat3().fill(0)];
  let [count, density] = [0, 0];
  for (const [particle] of particlesOf(scene, store, body)) {
    count++;
    density += particle.material.density;
    vec3.lerp(position, position, particle.position, particle.material.density / density);
    vec3.lerp(velocity, velocity, particle.velocity, particle.material.density / density);
  }
  for (const [{ affine: c, ...particle }, place] of particlesOf(scene, store, body)) {
    const share = particle.material.density / density;
    vec3.cross(turn, vec3.subtract(arm, particle.position, position), particle.velocity);
    vec3.scaleAndAdd(turn, turn, [c[5] - c[7], c[6] - c[2], c[1] - c[3]], STENCIL_SPREAD * cellSize);
    vec3.scaleAndAdd(angularMomentum, angularMomentum, turn, share);
    for (let at = 0; at < 3 * dim; at++) {
      spread[at] += share * arm[at % 3] * arm[Math.floor(at / 3)];
      fit[at] += share * arm[at % 3] * rest[dim * place + Math.floor(at / 3)];
    }
  }
  return { count, density, position, velocity, angularMomentum, spread, fit };
}

/** Adds the rigid motion that the impulse would give the body if it were rigid. */
export function pushBody(scene: ResolvedScene, store: ParticleStore, body: IdRange, { impulse, point }: Push): void {
  const { density, position, spread } = measureBody(scene, store, body);
  const change = mapAxes((axis) => impulse[axis] / (density * scene.particleVolume));
  const arm = vec3.subtract(lift(), point ? toGrid(scene, point) : position, position);
  const [x, y, z] = density > 0 ? spinFrom(spread, vec3.cross(arm, arm, change) as Vec3, scene.cellSize) : lift();
  for (const [particle] of particlesOf(scene, store, body)) {
    vec3.cross(arm, [x, y, z], vec3.subtract(arm, particle.position, position));
    vec3.add(particle.velocity, particle.velocity, vec3.scaleAndAdd(arm, change, arm, scene.cellSize));
    mat3.add(particle.affine, particle.affine, [0, z, -y, -z, 0, x, y, -x, 0]);
    store.saveMotion(particle);
    store.rows[ROW * particle.index + REST] = 0;
  }
}
