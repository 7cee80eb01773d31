export { ParticleObject, type ParticleObjectOptions } from './particles.ts';
export { SkinObject, type SkinObjectOptions } from './skin.ts';
export { SurfaceObject, type SurfaceObjectOptions } from './surface.ts';
