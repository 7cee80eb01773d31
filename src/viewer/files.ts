// Turns a scene's text into a scene. The files that it names come from those that were dropped, or from the server.
import { utf8 } from '../io/bytes.ts';
import { badFile, checkLimit, fileNameOf, INPUT_LIMITS, type InputFile } from '../io/read/input.ts';
import { parseJson } from '../io/read/json.ts';
import { parseMesh } from '../io/read/mesh.ts';
import { inlineSceneFiles, mapFileUsers } from '../io/read/scene-files.ts';
import type { SceneSource } from '../node/viewer/source.ts';
import { boundsOf } from '../shapes/sampled/faces.ts';

/** Cells along the longest side of a mesh that is dropped by itself. */
const MESH_CELLS = 24;

/** By their names in lower case, since a page is not told of folders. */
export const dropped = new Map<string, File>();

const nameOf = (path: string): string => fileNameOf(path).toLowerCase();

async function read(path: string): Promise<InputFile> {
  const file = dropped.get(nameOf(path));
  if (!file) throw badFile({ name: path }, 'the page does not have this file. Drop it on the page.');
  checkLimit(file, file.size, INPUT_LIMITS.fileBytes, 'bytes');
  return { name: path, bytes: new Uint8Array(await file.arrayBuffer()) };
}

export async function sceneOf({ text, inlined }: SceneSource, warn: (message: string) => void): Promise<unknown> {
  const served = await mapFileUsers(parseJson({ name: 'scene', bytes: utf8(text) }), (user, path) => {
    const named = inlined.filter(({ name }) => nameOf(name) === nameOf(user.file));
    const known = named.find((each) => each.path === path) ?? named[0];
    if (!known || dropped.has(nameOf(user.file))) return user;
    return {
      ...Object.fromEntries(Object.entries(user).filter(([key]) => !known.spent.includes(key))),
      ...known.fields,
    };
  });
  return inlineSceneFiles(served, { read, warn, list: async () => Array.from(dropped.values(), ({ name }) => name) });
}

/** The text of a scene in which the mesh, a metre long, falls as a jelly. */
export async function sceneAround({ name }: File): Promise<string> {
  const { vertices } = await parseMesh(await read(name), { scale: 1, readBeside: read, warn: () => {} });
  const { min, max } = boundsOf(vertices);
  const round = (value: number): number => Number(value.toPrecision(6));
  const scale = round(1 / Math.max(...max.map((high, axis) => high - min[axis])));
  const position = [-(min[0] + max[0]) / 2, 0.4 / scale - min[1], -(min[2] + max[2]) / 2].map((part) =>
    Number((scale * part).toFixed(5)),
  );
  return `{
  "description": ${JSON.stringify(`${name}, as a jelly. Move its shape to "colliders" to make it a wall.`)},
  "dim": 3,
  "cellSize": ${Number((1 / MESH_CELLS).toPrecision(2))},
  "realTime": true,
  "materials": { "jelly": { "type": "elastic" } },
  "bodies": [
    {
      "material": "jelly",
      "shape": {
        "type": "mesh",
        "file": ${JSON.stringify(name)},
        "scale": ${scale},
        "pose": { "position": [${position.join(', ')}] }
      }
    }
  ],
  "colliders": [{ "shape": { "type": "box", "min": [-1, 0, -1], "max": [1, 1.6, 1] }, "container": true, "friction": 0.5 }]
}
`;
}
