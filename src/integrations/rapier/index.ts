export { RapierCoupling, type RapierOptions } from './coupling.ts';
export { collidersOf } from './from-rapier.ts';
