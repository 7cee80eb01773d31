export type { Camera } from '../appearance/camera.ts';
export type { Style } from './gpu/draw-state.ts';
export type { TargetFormats } from './gpu/passes.ts';
export { Renderer, type BoundsInput, type DrawOptions, type RendererOptions } from './gpu/renderer.ts';
