export { ParticleObject, type ParticleObjectOptions } from './particles.ts';
export { SkinObject, type SkinObjectOptions } from './skin.ts';
