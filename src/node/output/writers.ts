import { join } from 'node:path';
import { atStart, colliderMeshes } from '../../io/write/collider-mesh.ts';
import { encodeMtl, encodeObjMeshes, MATERIAL_LIBRARY } from '../../io/write/obj.ts';
import { writeWhole } from '../files.ts';
import { writeVtkSeries } from './folder.ts';
import { GifFile } from './gif.ts';
import { Mp4File } from './mp4.ts';
import { ANIMATIONS, COLLIDER_MESHES, frameName } from './names.ts';
import { npzWriter } from './npz.ts';
import { rasterWriter } from './rasters.ts';
import { usdWriter } from './usd.ts';
import { drafted, listing, type Drafters, type WriterOptions, type Writer } from './writer.ts';

function pngWriter({ folder }: WriterOptions): Writer {
  return {
    prepare: ({ number, picture, run }) =>
      drafted(folder, { [frameName(number, 'png')]: async (...paths) => run('png', [await picture(), ...paths]) }),
  };
}

/** The particles, and in a format that has faces the surface and each skin. */
function filesPerFrame(extension: 'csv' | 'npy' | 'ply' | 'vtu' | 'obj') {
  return ({ folder, particles }: WriterOptions): Writer => ({
    prepare({ number, frame, surfaces, skins, run, spare }) {
      const files: Drafters = {};
      if (particles) files[frameName(number, extension)] = (...paths) => run(extension, [frame(), ...paths], spare);
      if (extension === 'csv' || extension === 'npy') return drafted(folder, files);
      const series = [['surface', surfaces] as const, ...skins.map((skin) => [`skin_${skin.name}`, [skin]] as const)];
      for (const [name, meshes] of series.filter(([, { length }]) => length > 0)) {
        files[frameName(number, extension, name)] = (...paths) => run(`${extension}Meshes`, [[...meshes], ...paths]);
      }
      return drafted(folder, files);
    },
  });
}

function vtkWriter(options: WriterOptions): Writer {
  return listing(
    () => writeVtkSeries(options.folder, options.scene.fps, options.contents.surfaces.length > 0),
    filesPerFrame('vtu')(options),
  );
}

function objWriter(options: WriterOptions): Writer {
  const { folder, scene, view, contents } = options;
  const begin = async (): Promise<void> => {
    if (contents.surfaces.length === 0) return;
    await writeWhole(join(folder, MATERIAL_LIBRARY), [encodeMtl(scene)]);
    // Those that events add come after these, and are not there at the start.
    const count = scene.input.colliders?.length ?? 0;
    if (count === 0) return;
    const atFirst = colliderMeshes(scene, view).slice(0, count);
    const meshes = atFirst.map((mesh, at) => atStart(mesh, scene.colliders[at], options.origin));
    await writeWhole(join(folder, COLLIDER_MESHES), encodeObjMeshes(meshes));
  };
  return { ...filesPerFrame('obj')(options), begin };
}

function animationWriter(name: string, file: GifFile | Mp4File, prepare: Writer['prepare']): Writer {
  return {
    begin: () => file.begin(),
    prepare,
    save: () => file.save().then((state) => state && { [name]: state }),
  };
}

function gifWriter({ folder, scene, every, saved }: WriterOptions): Writer {
  const file = new GifFile(join(folder, ANIMATIONS.gif), scene.fps / every, saved[ANIMATIONS.gif]);
  return animationWriter(ANIMATIONS.gif, file, async ({ picture, run }) => {
    const indexed = await file.index(await picture(), run);
    return { commit: () => file.add(indexed, run) };
  });
}

function mp4Writer({ folder, scene, every, saved }: WriterOptions): Writer {
  const file = new Mp4File(join(folder, ANIMATIONS.mp4), scene.fps / every, saved[ANIMATIONS.mp4]);
  return animationWriter(ANIMATIONS.mp4, file, async ({ picture }) => ({
    commit: async () => file.add(await picture()),
  }));
}

export const WRITERS = {
  gif: gifWriter,
  mp4: mp4Writer,
  png: pngWriter,
  csv: filesPerFrame('csv'),
  ply: filesPerFrame('ply'),
  vtk: vtkWriter,
  npy: filesPerFrame('npy'),
  npz: npzWriter,
  tif: rasterWriter,
  obj: objWriter,
  usd: usdWriter,
} satisfies Record<string, (options: WriterOptions) => Writer>;

export type Format = keyof typeof WRITERS;
