export { openDevice, type DeviceOptions } from './device.ts';
export { loadScene } from './load-scene.ts';
