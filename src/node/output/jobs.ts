// The heavy part of writing a frame, as functions of plain data, so that any thread can do it.
import { encodeCsv } from '../../io/write/csv.ts';
import type { Frame } from '../../io/write/frame.ts';
import { compressFrame, indexPicture, lastingColors } from '../../io/write/gif.ts';
import { joinMeshes, type Mesh } from '../../io/write/mesh.ts';
import { encodeNpy } from '../../io/write/npy.ts';
import { encodeObj, encodeObjMeshes } from '../../io/write/obj.ts';
import { encodePly, encodePlyMesh } from '../../io/write/ply.ts';
import { encodePng } from '../../io/write/png.ts';
import { encodeClip } from '../../io/write/usd/clip.ts';
import { encodeVtu, encodeVtuMesh } from '../../io/write/vtk.ts';
import type { Picture } from '../../appearance/picture.ts';
import { draw2d } from '../../render/cpu/draw-2d.ts';
import { Draft } from '../files.ts';

/** Writes a draft of `target` at `path`, for the caller to publish. */
function drafting<Content>(encode: (content: Content) => Iterable<Uint8Array>) {
  return async (content: Content, target: string, path: string): Promise<void> => {
    const draft = new Draft(target, path);
    await draft.append(encode(content));
    await draft.flush();
  };
}

export const JOBS = {
  png: drafting((picture: Picture) => [encodePng(picture)]),
  csv: drafting<Frame>(encodeCsv),
  ply: drafting<Frame>(encodePly),
  vtu: drafting<Frame>(encodeVtu),
  npy: drafting<Frame>(encodeNpy),
  obj: drafting<Frame>(encodeObj),
  usdc: drafting(encodeClip),
  plyMeshes: drafting((meshes: Mesh[]) => encodePlyMesh(joinMeshes(meshes))),
  vtuMeshes: drafting((meshes: Mesh[]) => encodeVtuMesh(joinMeshes(meshes))),
  objMeshes: drafting(encodeObjMeshes),
  draw2d,
  lastingColors,
  indexPicture,
  compressFrame,
};

export type Jobs = typeof JOBS;

/** The buffers that are `moved` may be empty afterwards. All else is copied before it returns, or not at all. */
export type Runner = <Name extends keyof Jobs>(
  name: Name,
  args: Parameters<Jobs[Name]>,
  moved?: ArrayBuffer[],
) => Promise<Awaited<ReturnType<Jobs[Name]>>>;

export const onThisThread: Runner = async (name, args) => Reflect.apply(JOBS[name], undefined, args) as never;
