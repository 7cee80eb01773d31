export type { Camera } from '../appearance/camera.ts';
export { Renderer, type DrawOptions, type RendererOptions } from './gpu/renderer.ts';
