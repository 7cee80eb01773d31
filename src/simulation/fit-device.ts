// What a scene goes without, on a device that has no room for all of its particles' columns.
import { rowsFor } from '../backends/gpu/capacity.ts';
import { fitsDevice } from '../backends/gpu/shards.ts';
import { freezeScene, needsFragments, type ResolvedScene } from '../scene/resolved.ts';
import type { Observer } from './observer.ts';

/** `room` is the most particles at one time. */
export function fittedToDevice(
  device: GPUDevice,
  scene: ResolvedScene,
  room: number,
  observer: Observer,
): ResolvedScene {
  const fits = (each: ResolvedScene): boolean => fitsDevice(device, each, rowsFor(room));
  // Going without changes no motion, and `read` refuses the fields that it then lacks.
  if (!fits(scene)) scene = freezeScene({ ...scene, traces: false });
  if (scene.keepsFragments && !fits(scene) && !needsFragments(scene)) {
    if (scene.multifield) {
      observer.warn('Pieces that are cut apart will stick together, since this device has no room to tell them apart.');
    }
    scene = freezeScene({ ...scene, keepsFragments: false });
  }
  const sleepless = freezeScene({ ...scene, sleep: scene.input.sleep ?? false });
  if (fits(scene) || !fits(sleepless)) return scene;
  observer.warn('sleep is off, since this device has room for so many particles only without it.');
  return sleepless;
}
