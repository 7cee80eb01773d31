export { openDevice } from './device.ts';
