// The surfaces and skins of a run.
import { dirname, resolve } from 'node:path';
import { bytesOf } from '../io/bytes.ts';
import type { InputFile } from '../io/read/input.ts';
import { parseMesh } from '../io/read/mesh.ts';
import { skinMeshOf, type SkinMesh } from '../io/read/skin-mesh.ts';
import { unshared } from '../io/read/triangles.ts';
import { outward } from '../io/write/collider-mesh.ts';
import { widened } from '../io/write/frame.ts';
import { materialNames, safeNames, type Mesh } from '../io/write/mesh.ts';
import type { Up } from '../math/up.ts';
import { readInput } from '../node/files.ts';
import type { OpenedScene } from '../node/load-scene.ts';
import { deflated, inflated } from '../node/output/deflated.ts';
import type { MeshInput } from '../shapes/mesh.ts';
import { flatten, scaledPoints } from '../shapes/numbers.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { Skin, Surface } from '../surface/index.ts';
import { carriedBy, surfaceMaterials, type Output } from './output.ts';

interface BodySkin {
  material: number;
  /** Less all that moves. */
  mesh: Mesh;
  skin: Skin;
}

/** A file is read again, since a scene keeps none of its UVs. */
async function meshOf({ vertices, indices }: MeshInput, path: string | undefined, up: Up): Promise<SkinMesh> {
  if (path !== undefined) {
    const readBeside = (name: string): Promise<InputFile> => readInput(resolve(dirname(path), name));
    const context = { scale: 1, up, forSkin: true, readBeside, warn: () => {} };
    return skinMeshOf(await parseMesh(await readInput(path), context));
  }
  const points = scaledPoints(vertices!, 3);
  return skinMeshOf(indices ? { vertices: points, indices: Uint32Array.from(flatten(indices)) } : unshared(points));
}

async function skinsOf(scene: OpenedScene, simulator: Simulator, { origin }: Output): Promise<BodySkin[]> {
  const bodies = scene.input.bodies ?? [];
  const names = safeNames(
    bodies.map(({ name }) => name),
    'body',
  );
  const skins: BodySkin[] = [];
  const byFile = new Map<unknown, SkinMesh>();
  for (const [body, { shape }] of bodies.entries()) {
    const { material } = scene.bodies[body];
    if (shape.type !== 'mesh' || scene.materials[material].loose) continue;
    const { file } = scene.written.bodies![body].shape as MeshInput;
    if (!byFile.has(file ?? body)) byFile.set(file ?? body, await meshOf(shape, file, scene.up));
    const { vertices, normals, indices, uvs } = byFile.get(file ?? body)!;
    const skin = await Skin.create(simulator, { body, vertices, normals, local: true, relative: Boolean(origin) });
    skins.push({
      material,
      skin,
      mesh: {
        name: names[body],
        material: materialNames(scene)[material],
        corners: 3,
        indices: outward(indices, shape.scale),
        uvs,
        origin,
        positions: new Float32Array(),
      },
    });
  }
  return skins;
}

export class Meshes {
  private constructor(
    private readonly scene: OpenedScene,
    private readonly output: Output,
    private readonly surfaces: { name: string; surface: Surface }[],
    readonly skins: BodySkin[],
  ) {}

  /** `saved` is what `saveSkins` gave at the checkpoint that the simulation has been restored to. */
  static async create(scene: OpenedScene, simulator: Simulator, output: Output, saved?: string[]): Promise<Meshes> {
    const { surfaceResolution: resolution, surfaceSmoothing: smoothing } = output;
    const names = materialNames(scene);
    const surfaces: Meshes['surfaces'] = [];
    // Each is closed by itself, so that a renderer finds sand under water.
    for (const material of surfaceMaterials(scene, output)) {
      const materials = [scene.materials[material].name];
      surfaces.push({
        name: names[material],
        surface: await Surface.create(simulator, {
          materials,
          resolution,
          smoothing,
          relative: Boolean(output.origin),
        }),
      });
    }
    const skins = output.surface ? await skinsOf(scene, simulator, output) : [];
    for (const [at, { skin }] of saved ? skins.entries() : []) {
      const values = new Float32Array(inflated(saved![at] ?? ''));
      skin.load({ positions: values.subarray(0, 3 * skin.count), normals: values.subarray(3 * skin.count) });
    }
    return new Meshes(scene, output, surfaces, skins);
  }

  readSurfaces(): Promise<Mesh[]> {
    const { scene, output } = this;
    const { dim } = scene;
    return Promise.all(
      this.surfaces.map(async ({ name, surface }) => {
        const { positions, normals, velocities, materials, attributes, indices } = await surface.read();
        const vectors = {
          positions: widened(positions, dim),
          normals: widened(normals, dim),
          velocities: widened(velocities, dim),
        };
        return {
          name,
          material: name,
          corners: dim,
          indices,
          materials,
          ...vectors,
          origin: output.origin,
          carried: carriedBy(scene, output, attributes),
        };
      }),
    );
  }

  readSkins(): Promise<Mesh[]> {
    return Promise.all(this.skins.map(async ({ mesh, skin }) => ({ ...mesh, ...(await skin.read()) })));
  }

  destroy(): void {
    for (const { surface } of this.surfaces) surface.destroy();
    for (const { skin } of this.skins) skin.destroy();
  }
}

/** Where the vertices are. A checkpoint's particles cannot tell that of those whose particles are gone. */
export function saveSkins(skins: Mesh[]): string[] {
  return skins.map(({ positions, normals }) => deflated(Buffer.concat([positions, normals!].map(bytesOf))));
}
