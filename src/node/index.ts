export { openDevice } from './device.ts';
export { loadScene } from './load-scene.ts';
