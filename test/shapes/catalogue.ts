import { cube, globe, join, mesh, torus, without } from './meshes.ts';

export const CELL = 0.02;

export const hills = (count: number, rows = 1) =>
  Float32Array.from({ length: count * rows }, (_, at) => {
    return 0.5 + 0.3 * Math.sin(0.7 * (at % count)) * Math.cos(0.5 * Math.floor(at / count)) + 0.02 * (at % 3);
  });

export const ELL = [-0.1, -0.1, 0.1, -0.1, 0.1, 0, 0, 0, 0, 0.1, -0.1, 0.1];

const ring = (count: number, radiusAt: (at: number) => number) =>
  Array.from({ length: count }, (_, at) =>
    [Math.cos, Math.sin].map((part) => radiusAt(at) * part((2 * Math.PI * at) / count)),
  );

/** Colliders that have enough detail to get a baked field. Those called thin or rough leave places to a search. */
export function detailed(dim: number): Record<string, { shape: object; container?: boolean }> {
  if (dim === 2) {
    const gear = { type: 'polygon', vertices: ring(64, (at) => (at % 8 < 4 ? 0.12 : 0.09)) };
    const wire = { type: 'polygon', vertices: ring(90, () => 0.1).slice(10), thickness: 0.001 };
    const needle = { type: 'polygon', vertices: ring(256, (at) => (at === 20 ? 0.13 : 0.08)) };
    const thin = { 'thin wire': { shape: wire }, 'thin needle on a disc': { shape: needle } };
    return { gear: { shape: gear }, 'gear container': { shape: gear, container: true }, ...thin };
  }
  const ground = { type: 'heightfield', min: [-0.2, -0.05, -0.2], max: [0.2, 0.05, 0.2], columns: 41 };
  const waves = (pace: number) =>
    Array.from({ length: 41 * 41 }, (_, at) => 0.5 + 0.3 * Math.cos(pace * (at % 41)) * Math.cos((pace * at) / 41));
  const bowl = without(globe(0.1), ([, y]) => y > 0.03);
  return {
    torus: { shape: mesh(torus(0.08, 0.04)) },
    cube: { shape: mesh(cube(0.15)) },
    'cube container': { shape: mesh(cube(0.15)), container: true },
    bowl: { shape: mesh(bowl) },
    'thin bowl': { shape: mesh(bowl, { thickness: 0.0005 }) },
    'gentle ground': { shape: { ...ground, heights: waves(Math.PI / 20) } },
    'rough ground': { shape: { ...ground, heights: waves(Math.PI / 4) } },
  };
}

/** One of every shape that can be a collider, each within 0.15 m of the origin. */
export function catalogue(dim: number): Record<string, object> {
  const v = (...vector: number[]) => vector.slice(0, dim);
  const corners = { min: v(-0.1, -0.07, -0.08), max: v(0.12, 0.09, 0.06) };
  const upright = { center: v(0.01, -0.01, 0.02), radius: 0.08, height: 0.12 };
  const shared = {
    box: { type: 'box', ...corners },
    'hollow box': { type: 'box', ...corners, thickness: 0.004 },
    sphere: { type: 'sphere', center: upright.center, radius: 0.1 },
    capsule: { type: 'capsule', ...upright },
    cylinder: { type: 'cylinder', ...upright },
    'hollow cylinder': { type: 'cylinder', ...upright, thickness: 0.01 },
    cone: { type: 'cone', ...upright },
    plane: { type: 'plane', point: v(0, 0.01, 0), normal: v(1, 3, -2) },
  };
  if (dim === 2) {
    return {
      ...shared,
      polygon: { type: 'polygon', vertices: ELL },
      line: { type: 'polygon', vertices: ELL, thickness: 0.004 },
      heightfield: { type: 'heightfield', ...corners, heights: hills(20) },
    };
  }
  return {
    ...shared,
    mesh: mesh(torus(0.08, 0.04)),
    'mesh in parts': mesh(join(cube(0.1, [-0.03, 0, 0]), globe(0.06, [0.06, 0.03, 0]))),
    'open mesh': mesh(without(globe(0.1), ([, y]) => y > 0.03)),
    heightfield: { type: 'heightfield', ...corners, heights: hills(21, 14), columns: 21 },
  };
}
