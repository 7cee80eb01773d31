export type { ColliderOf, RapierWorld } from './api.ts';
export { RapierCoupling, type RapierOptions } from './coupling.ts';
export { collidersOf } from './from-rapier.ts';
