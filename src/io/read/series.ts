// Numbered files of one mesh, such as wave_0001.obj and wave_0002.obj, as the frames of an animation.
import { badFile, type InputFile } from './input.ts';
import { parseMesh } from './mesh.ts';
import { checkFrames, type MeshContext, type TriangleMesh } from './triangles.ts';

const PATTERN = /^(.*[/\\]|)([^/\\]*?)#+([^/\\#]*)$/;

export interface Folders {
  read(path: string): Promise<InputFile>;
  /** The names in a folder, whose path ends with a separator. */
  list?(folder: string): Promise<string[]>;
}

export const isSeries = (path: string): boolean => PATTERN.test(path);

async function pathsOf(pattern: string, { list }: Folders): Promise<string[]> {
  const [, folder, before, after] = PATTERN.exec(pattern)!;
  const numbered = ((await list?.(folder)) ?? [])
    .map((name) => ({ name, digits: name.slice(before.length, name.length - after.length) }))
    .filter(({ name, digits }) => name === before + digits + after && /^\d+$/.test(digits))
    .map(({ name, digits }) => ({ name, number: Number(digits) }))
    .sort((a, b) => a.number - b.number);
  if (numbered.length < 2)
    throw badFile(
      { name: pattern },
      `a series needs two files or more, and there ${numbered[0] ? 'is one' : 'are none'}.`,
    );
  // Blender can write every second frame.
  const step = numbered[1].number - numbered[0].number;
  const odd = numbered.findIndex(
    ({ number }, at) => at > 0 && (step === 0 || number - numbered[at - 1].number !== step),
  );
  if (odd < 0) return numbered.map(({ name }) => folder + name);
  throw badFile(
    { name: pattern },
    `${numbered[odd].name} follows ${numbered[odd - 1].name}, so the numbers are not evenly spaced.`,
  );
}

export async function parseSeries(pattern: string, folders: Folders, context: MeshContext): Promise<TriangleMesh> {
  const [path, ...others] = await pathsOf(pattern, folders);
  const meshOf = async (each: string): Promise<TriangleMesh> =>
    parseMesh(await folders.read(each), { ...context, animation: undefined });
  const first = await meshOf(path);
  const frames: Float64Array[] = [];
  checkFrames({ name: pattern }, others.length, first.vertices.length / 3);
  for (const name of others) {
    const { vertices, indices } = await meshOf(name);
    // A quad may be split along another diagonal as it bends, so only the counts must agree.
    if (vertices.length !== first.vertices.length || indices.length !== first.indices.length) {
      const counts = (mesh: TriangleMesh): string =>
        `${mesh.vertices.length / 3} vertices and ${mesh.indices.length / 3} triangles`;
      throw badFile(
        { name },
        `it has ${counts({ vertices, indices })}, and the first of its series ${counts(first)}. Only their places may change.`,
      );
    }
    frames.push(vertices);
  }
  return { ...first, frames, fps: context.animation!.fps };
}
