export type { Camera } from './camera.ts';
export { Renderer, type DrawOptions, type RendererOptions } from './renderer.ts';
