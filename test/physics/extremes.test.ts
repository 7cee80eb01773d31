import { expect, test } from 'vitest';
import { CONTRASTS, extremes, IMPACTS, MIXTURES } from '../../sims/validation/extremes.ts';
import { placement } from '../../sims/validation/placement.ts';
import { room } from '../../sims/validation/room.ts';
import { bothBackends } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { expectToPass } from './harness.ts';

const device = await testDevice('shared');
const scenes = { ...IMPACTS, ...CONTRASTS, ...MIXTURES };
const only = (name) => extremes({ [name]: scenes[name] });

test.each(Object.keys(scenes))('%s moves, gains no energy and loses no particle, on the twin', (name) =>
  expectToPass(only(name), 2, name.includes('smaller') ? 4 : 2.5),
);

// Single precision and integer sums have limits of their own.
test.each(['corotated jelly at 50 m/s', 'densities of 10 and 10,000 kg/m³', 'a single particle'])(
  '%s moves, gains no energy and loses no particle, on the GPU',
  (name) => {
    // Two materials to a scene, as in the free fall, so that all share their shaders.
    const [material] = Object.values(scenes[name].materials);
    const materials = { m1: material, ...scenes[name].materials };
    return expectToPass(extremes({ [name]: { ...scenes[name], materials } }), 2, 2.5, device);
  },
);

test('a scene moved 1,000 m or scaled to millimetres gives the matching result on the GPU', () =>
  expectToPass(placement, 2, 4, device));

test('a scene with no particles keeps time', async () => {
  for (const sim of await bothBackends(device, room([]))) {
    await sim.step(0.1);
    expect(await sim.read({ fields: ['pressures'] })).toMatchObject({ count: 0, pressures: { length: 0 } });
    expect(await sim.stats()).toMatchObject({ time: expect.closeTo(0.1, 9), particles: 0, escaped: 0, nonFinite: 0 });
  }
});
