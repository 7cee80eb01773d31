import type { Scene } from 'silt-mpm';

export type Material = NonNullable<Scene['materials']>[string];
export type Body = NonNullable<Scene['bodies']>[number];

export const JELLY = { type: 'elastic', density: 1000, youngModulus: 5e4 } as const;
export const ONE_OF_EACH: Material[] = [
  { type: 'fluid', density: 1000 },
  JELLY,
  { type: 'sand', density: 1600 },
  { type: 'snow', density: 400 },
  { type: 'plastic', density: 1500 },
];

/** Balls in a room 0.4 m each way, one for each material, in a row unless `body` says otherwise. */
export function room(materials: Material[], body: Partial<Body> = {}, changes: Partial<Scene> = {}): Scene {
  const radius = 0.12 / Math.max(materials.length, 2);
  return {
    dim: 2,
    cellSize: 0.01,
    duration: 0.4,
    fps: 50,
    materials: Object.fromEntries(materials.map((material, index) => [`m${index}`, material])),
    bodies: materials.map((_, index) => ({
      material: `m${index}`,
      shape: { type: 'sphere', center: [(0.4 * (index + 1)) / (materials.length + 1), 0.12], radius },
      ...body,
    })),
    colliders: [{ shape: { type: 'box', min: [0, 0], max: [0.4, 0.4] }, container: true, friction: 0.3 }],
    ...changes,
  };
}
