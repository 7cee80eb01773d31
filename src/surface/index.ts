export type { SurfaceData } from './mesh.ts';
export type { SurfaceOptions } from './settings.ts';
export { Surface } from './surface.ts';
