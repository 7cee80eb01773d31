import { rmSync } from 'node:fs';
import type { TestProject } from 'vitest/node';
import { embedShaders } from '../../src/build/shaders.ts';
import { createApp } from './app.ts';
import { ensureChromium, type Chromium } from './chromium.ts';
import { ensureAdapter } from './driver.ts';
import { ensurePython } from './python.ts';

declare module 'vitest' {
  interface ProvidedContext {
    chromium: Chromium;
    app: string;
  }
}

// Runs before vitest starts its workers, so they and their children inherit the driver's environment.
export default async function setup(project: TestProject) {
  await embedShaders();
  ensureAdapter();
  const paths = project.vitest.state.getPaths();
  if (paths.some((path) => /\/test\/cli\/(meshes|process)\./.test(path))) ensurePython();
  if (!paths.some((path) => path.includes('/test/browser/'))) return;
  if (paths.some((path) => /\/test\/browser\/.*\.long\./.test(path))) project.provide('chromium', ensureChromium());
  const app = createApp();
  project.provide('app', app);
  return () => rmSync(app, { recursive: true });
}
