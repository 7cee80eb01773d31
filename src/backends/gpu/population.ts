// What named bodies and `takeParticles` need of the GPU, which a page fetches with the first such call.
export { BodyTable } from './bodies.ts';
export { takeParticles } from './take.ts';
