// A step of the build: makes every entry point bring WebGPU's global types with it, so that users configure nothing.
import { readFile, writeFile } from 'node:fs/promises';

const REFERENCE = '/// <reference types="@webgpu/types" />\n';

const entries: Record<string, { types?: string }> = JSON.parse(await readFile('package.json', 'utf8')).exports;
for (const { types } of Object.values(entries)) {
  if (types) await writeFile(types, REFERENCE + (await readFile(types, 'utf8')));
}
