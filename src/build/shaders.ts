// Turns each folder of shaders into one module under src/generated/, so that users need no plugin and no file system,
// and a bundler drops the folders that they do not use.
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WgslReflect, type TypeInfo } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { FieldLayout, StructLayout } from '../gpu/struct.ts';

const shaders = new URL('../../shaders/', import.meta.url);
const generated = new URL('../generated/', import.meta.url);

/** Structs in a file of this name are shared with the host. It holds plain WGSL, with no imports or conditions. */
const LAYOUT_FILE = 'layout.wgsl';
/** The solver needs only the scan, so these files go into an export of their own, named by the group. */
const SET_APART = /^primitives\/(sort|bin)_/;

function scalarOf(type: TypeInfo): FieldLayout['scalar'] {
  const name = type.getTypeName();
  if (/u32|vec\du/.test(name)) return 'u32';
  return /i32|vec\di/.test(name) ? 'i32' : 'f32';
}

function reflectLayouts(source: string): string[] {
  return new WgslReflect(source).structs.map((struct) => {
    const fields = struct.members.map(({ name, offset, size, type }) => [
      name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      { offset, words: size / 4, scalar: scalarOf(type) },
    ]);
    const layout: StructLayout = { size: struct.size, fields: Object.fromEntries(fields) };
    return `export const ${struct.name}Layout = ${JSON.stringify(layout)} as const;`;
  });
}

function withoutComments(source: string): string {
  return source.replace(/\/\/.*$/gm, '').replace(/^[ \t]+|[ \t\r]+$/gm, '');
}

async function embedFolder(folder: string): Promise<void> {
  const sources: Record<string, string> = {};
  const files = (await readdir(new URL(folder, shaders), { recursive: true })).map((file) => file.replaceAll(sep, '/'));
  for (const file of files.filter((file) => file.endsWith('.wgsl')).sort()) {
    sources[`${folder}/${file}`] = withoutComments(await readFile(new URL(`${folder}/${file}`, shaders), 'utf8'));
  }
  const exports: Record<string, typeof sources> = {};
  for (const [path, source] of Object.entries(sources))
    (exports[SET_APART.exec(path)?.[1] ?? folder] ??= {})[path] = source;
  const lines = [
    `// Generated from shaders/${folder}/ by src/build/shaders.ts.`,
    ...Object.entries(exports).map(
      ([name, some]) => `export const ${name}Shaders: Record<string, string> = ${JSON.stringify(some, null, 2)};`,
    ),
    ...Object.entries(sources).flatMap(([path, source]) => (path.endsWith(LAYOUT_FILE) ? reflectLayouts(source) : [])),
  ];
  // Renamed into place, so that a test run in progress never imports half a file.
  const draft = new URL(`${folder}.${process.pid}.tmp`, generated);
  await writeFile(draft, lines.join('\n') + '\n');
  await rename(draft, new URL(`${folder}.ts`, generated));
}

export async function embedShaders(): Promise<void> {
  await mkdir(generated, { recursive: true });
  const entries = await readdir(shaders, { withFileTypes: true });
  await Promise.all(entries.filter((entry) => entry.isDirectory()).map((entry) => embedFolder(entry.name)));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await embedShaders();
