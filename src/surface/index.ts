export type { SurfaceBuffers } from './gpu/storage.ts';
export type { SurfaceData, SurfaceStats } from './mesh.ts';
export type { SurfaceOptions } from './settings.ts';
export { Surface } from './surface.ts';
