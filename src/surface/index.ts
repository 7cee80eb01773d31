export type { SurfaceBuffers } from './gpu/storage.ts';
export type { SurfaceData, SurfaceStats } from './mesh.ts';
export type { SurfaceOptions } from './settings.ts';
export { Surface } from './surface.ts';
export type { SkinBuffers } from './skin/gpu.ts';
export type { SkinOptions } from './skin/options.ts';
export { Skin, type SkinData } from './skin/skin.ts';
