import { embedShaders } from '../../shaders/embed.ts';
import { ensureAdapter } from './driver.ts';

// Runs before vitest starts its workers, so they and their children inherit the driver's environment.
export default async function setup() {
  await embedShaders();
  ensureAdapter();
}
