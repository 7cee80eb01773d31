import { levelsOf } from '../mpm/stiffness.ts';
import type { OpenedScene } from '../node/load-scene.ts';
import type { Scene } from '../scene/schema.ts';

/** The scene with its defaults written out, and its files by their paths. It is valid, and runs to the same result. */
export function spelledOut(scene: OpenedScene): Scene {
  const { written, dim, duration, fps, particlesPerCell, seed, maxFrameTime, damping } = scene;
  const { realTime, highAccuracy, wallFunction, sleep, solver } = scene;
  // A modulus that rises as the material falls has no one value.
  const rises = levelsOf({ ...scene, context: { ...scene.context, softening: 1 } }).softest > 0;
  const materials = scene.materials.map(({ name, settings, adapts, stiffnessField }) => {
    const fixed = Object.entries(settings).filter(([field]) => !(rises && adapts && field === stiffnessField));
    return [name, { ...written.materials![name], ...Object.fromEntries(fixed) }];
  });
  const colliders = scene.colliders.map(({ name, container, boundary, friction }, index) => ({
    ...written.colliders![index],
    name,
    container,
    boundary,
    friction,
  }));
  return {
    ...written,
    gravity: scene.gravity.slice(0, dim),
    origin: scene.origin.slice(0, dim),
    duration,
    fps,
    particlesPerCell,
    seed,
    maxFrameTime,
    damping,
    realTime,
    highAccuracy,
    wallFunction,
    sleep,
    solver,
    settle: written.settle ?? false,
    materials: Object.fromEntries(materials),
    colliders,
  };
}
