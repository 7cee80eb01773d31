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
/** Not every scene needs these files, so they go into an export of their own, named by the group. */
const SET_APART = /^(?:primitives|mpm)\/(sort(?=_)|bin(?=_)|compact(?=_)|projection(?=\/))/;
/** This one is loaded on demand, and so gets a module of its own too. */
const ON_DEMAND = 'projection';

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

/** Renamed into place, so that a test run in progress never imports half a file. */
async function writeModule(name: string, folder: string, lines: string[]): Promise<void> {
  const draft = new URL(`${name}.${process.pid}.tmp`, generated);
  await writeFile(draft, [`// Generated from shaders/${folder}/ by src/build/shaders.ts.`, ...lines, ''].join('\n'));
  await rename(draft, new URL(`${name}.ts`, generated));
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
  const declare = (name: string): string =>
    `export const ${name}Shaders: Record<string, string> = ${JSON.stringify(exports[name], null, 2)};`;
  if (ON_DEMAND in exports) await writeModule(ON_DEMAND, folder, [declare(ON_DEMAND)]);
  await writeModule(folder, folder, [
    ...Object.keys(exports)
      .filter((name) => name !== ON_DEMAND)
      .map(declare),
    ...Object.entries(sources).flatMap(([path, source]) => (path.endsWith(LAYOUT_FILE) ? reflectLayouts(source) : [])),
  ]);
}

export async function embedShaders(): Promise<void> {
  await mkdir(generated, { recursive: true });
  const entries = await readdir(shaders, { withFileTypes: true });
  await Promise.all(entries.filter((entry) => entry.isDirectory()).map((entry) => embedFolder(entry.name)));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await embedShaders();
