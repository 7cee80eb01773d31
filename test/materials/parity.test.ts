import { describe, expect, test } from 'vitest';
import { ball, bothBackends, box, cut, expectParity, largestGap, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

const MATERIALS = {
  honey: { type: 'fluid', viscosity: 10, density: 1400 },
  corotated: { type: 'elastic', youngModulus: 2e4 },
  linear: { type: 'elastic', youngModulus: 2e4, model: 'linear' },
  rubber: { type: 'elastic', youngModulus: 2e4, model: 'neo-hookean' },
  sand: { type: 'sand' },
  damp: { type: 'sand', cohesion: 300 },
  snow: { type: 'snow', youngModulus: 2e4 },
  clay: { type: 'plastic', youngModulus: 1e5 },
};

describe.each([2, 3])('%iD', (dim) => {
  test('every material, thrown spinning at a floor in one scene, matches the twin', async () => {
    const v = cut(dim);
    const bodies = Object.keys(MATERIALS).map((material, index) => ({
      material,
      shape: ball(dim, [0.085 * index, 0.042, 0], 0.04),
      velocity: v([index % 2 ? -0.3 : 0.3, -1, 0.1]),
      angularVelocity: dim === 2 ? 5 : [1, 2, 5],
    }));
    const colliders = [{ shape: box(dim, [-0.1, 0, -0.1], [0.8, 0.2, 0.1]), container: true, friction: 0.4 }];
    const [gpu, twin] = await bothBackends(device, mixedScene(dim, { materials: MATERIALS, bodies, colliders }));
    for (let frame = 0; frame < 2; frame++) {
      await Promise.all([gpu.step(1 / 100), twin.step(1 / 100)]);
      await expectParity(gpu, twin);
    }
    const fields = ['pressures', 'volumeRatios', 'vonMises'];
    const [ours, theirs] = [await gpu.read({ fields }), await twin.read({ fields })];
    Object.keys(MATERIALS).forEach((name, material) => {
      for (const field of fields) {
        const [measured, expected] = [ours, theirs].map((read) =>
          read[field].filter((_, at) => read.materials[at] === material),
        );
        const spread = Math.max(...expected) - Math.min(...expected);
        expect(largestGap(measured, expected), `${field} of ${name}`).toBeLessThan(0.002 * spread);
      }
    });
  });
});
