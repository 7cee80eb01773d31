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
/** Not every scene needs these files, so each group gets a module of its own, which may be loaded on demand. */
const SET_APART: Record<string, RegExp> = {
  sort: /^primitives\/sort_/,
  bin: /^primitives\/bin_/,
  compact: /^primitives\/compact_/,
  exchange: /^mpm\/(exchange\/|convert\.)/,
  slip: /^mpm\/(slip|averaging\/boundary)\./,
  sorter: /^backends\/gpu\/by_id\./,
  sleep: /^mpm\/sleep\/(?!rest\.)/,
  tension: /^mpm\/(tension\/|projection\/capillarity)/,
  emit: /^mpm\/regions\/emit\./,
  open: /^mpm\/open\//,
  viscoplastic: /^(materials\/viscoplastic|mpm\/projection\/stresses)\./,
  projection: /^mpm\/projection\//,
  deforming: /^shapes\/deforming\./,
  view: /^backends\/gpu\/view/,
  population: /^(mpm\/bodies|backends\/gpu\/gather_rows)\./,
  cracking: /^materials\/cracking/,
  solids: /^(materials\/(elastic|plastic|sand|snow|custom|hencky)|math\/(svd|symmetric)|mpm\/multifield\/fragments)\./,
  averaging: /^mpm\/(average\.|averaging\/)/,
  dispatch: /^backends\/gpu\/user_/,
  questions: /^mpm\/questions\//,
};

const folderOf = (path: string): string => path.split('/')[0];

function scalarOf(type: TypeInfo): FieldLayout['scalar'] {
  const name = type.getTypeName();
  if (/u32|vec\du/.test(name)) return 'u32';
  return /i32|vec\di/.test(name) ? 'i32' : 'f32';
}

/** What `parseLayout` reads. */
function layoutText({ fields }: StructLayout): string {
  let end = 0;
  const texts = Object.entries(fields).map(([name, { offset, words, scalar }]) => {
    const padding = offset > end ? `${offset - end},` : '';
    end = offset + 4 * words;
    return `${padding}${name} ${scalar[0]}${words}`;
  });
  return texts.join();
}

function reflectLayouts(source: string): string[] {
  return new WgslReflect(source).structs.map((struct) => {
    const fields = struct.members.map(({ name, offset, size, type }) => [
      name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      { offset, words: size / 4, scalar: scalarOf(type) },
    ]);
    const layout: StructLayout = { size: struct.size, fields: Object.fromEntries(fields) };
    const value = `/* @__PURE__ */ parseLayout(${layout.size}, '${layoutText(layout)}')`;
    return `export const ${struct.name}Layout: ${JSON.stringify(layout)} = ${value};`;
  });
}

function withoutComments(source: string): string {
  return source.replace(/\/\/.*$/gm, '').replace(/^[ \t]+|[ \t\r]+$/gm, '');
}

/** Renamed into place, so that a test run in progress never imports half a file. */
async function writeModule(name: string, lines: string[]): Promise<void> {
  const draft = new URL(`${name}.${process.pid}.tmp`, generated);
  await writeFile(draft, ['// Generated from shaders/ by src/build/shaders.ts.', ...lines, ''].join('\n'));
  await rename(draft, new URL(`${name}.ts`, generated));
}

/** The sources of each module, by their paths. */
async function readModules(): Promise<Record<string, Record<string, string>>> {
  const modules: Record<string, Record<string, string>> = {};
  const files = (await readdir(shaders, { recursive: true })).map((file) => file.replaceAll(sep, '/'));
  for (const path of files.filter((file) => file.endsWith('.wgsl')).sort()) {
    const name = Object.keys(SET_APART).find((group) => SET_APART[group].test(path)) ?? folderOf(path);
    (modules[name] ??= {})[path] = withoutComments(await readFile(new URL(path, shaders), 'utf8'));
  }
  return modules;
}

export async function embedShaders(): Promise<void> {
  await mkdir(generated, { recursive: true });
  const modules = await readModules();
  const all = Object.values(modules).flatMap((sources) => Object.entries(sources));
  for (const [name, sources] of Object.entries(modules)) {
    const layouts = all.flatMap(([path, source]) =>
      folderOf(path) === name && path.endsWith(LAYOUT_FILE) ? reflectLayouts(source) : [],
    );
    await writeModule(name, [
      ...(layouts.length > 0 ? ["import { parseLayout } from '../gpu/struct.ts';"] : []),
      `export const ${name}Shaders: Record<string, string> = ${JSON.stringify(sources, null, 2)};`,
      ...layouts,
    ]);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await embedShaders();
