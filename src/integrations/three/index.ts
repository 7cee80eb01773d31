export { ParticleObject, type ParticleObjectOptions } from './particles.ts';
