import { join } from 'node:path';
import { colliderMeshes } from '../../io/write/collider-mesh.ts';
import { colliderNames, materialNames } from '../../io/write/mesh.ts';
import type { Clip } from '../../io/write/usd/clip.ts';
import { encodePrims, encodeStage } from '../../io/write/usd/stage.ts';
import { comesOrGoes, everMoves } from '../../scene/events.ts';
import { writeWhole } from '../files.ts';
import { seriesIn } from './folder.ts';
import { frameName, STAGE } from './names.ts';
import { drafted, listing, type WriterOptions, type OutputFrame, type Writer } from './writer.ts';

/** A value clip for each frame, and a root layer that lists those on the disk. So the stage is whole at every moment. */
export function usdWriter({ folder, scene, view, contents, origin }: WriterOptions): Writer {
  const materials = materialNames(scene);
  const colliders = colliderNames(scene);
  let prims: Uint8Array | undefined;

  const clipOf = ({ number, frame, surfaces, skins, colliders: states }: OutputFrame): Clip => ({
    number,
    width: scene.spacing,
    surfaces,
    skins,
    origin,
    points:
      contents.points.length > 0
        ? {
            frame: frame(['velocities', 'materials']),
            names: contents.points.map((material) => [material, materials[material]]),
          }
        : undefined,
    colliders: scene.colliders.flatMap((collider, at) => {
      const state = states.find(({ name }) => name === collider.name);
      const pose = everMoves(scene, collider) ? (state ?? collider.shape.pose) : undefined;
      const visible = comesOrGoes(scene, collider) ? state !== undefined : undefined;
      return pose || visible !== undefined ? [{ name: colliders[at], pose, visible }] : [];
    }),
  });
  const list = async (): Promise<void> => {
    const clips = (await seriesIn(folder, 'usdc')).get('frame');
    if (!clips) return;
    prims ??= encodePrims(scene, { ...contents, origin, colliders: colliderMeshes(scene, view) });
    await writeWhole(join(folder, STAGE), encodeStage(prims, scene, clips));
  };
  return listing(list, {
    prepare: (output) =>
      drafted(folder, {
        [frameName(output.number, 'usdc')]: (...paths) => output.run('usdc', [clipOf(output), ...paths]),
      }),
  });
}
