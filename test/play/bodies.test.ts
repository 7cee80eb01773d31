import { quat } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { box, near } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { backendsOn, block, playground } from './support.ts';

const device = await testDevice('shared');

describe.each(backendsOn(device))('on %s', (_, create) => {
  test('a body that flies and spins is where, and as turned, as a rigid one would be', async () => {
    const motion = { name: 'duck', velocity: [1, 0.5], angularVelocity: 2 };
    const bodies = [
      block('water', [-1, 0], [-0.9, 0.1]),
      block('jelly', [0, 0], [0.2, 0.1], motion),
      block('jelly', [1, 1], [1.1, 1.1], { name: 'still' }),
    ];
    const sim = await create(playground({ bodies, origin: [30, 0] }));
    await sim.step(0.2);
    const [duck, still] = await sim.bodies();
    expect(duck).toMatchObject({
      name: 'duck',
      count: 200,
      mass: expect.closeTo(20, 4),
      position: near([0.3, 0.15], 4),
      velocity: near([1, 0.5], 4),
    });
    expect(duck.rotation / ((0.4 * 180) / Math.PI)).toBeCloseTo(1, 1);
    expect(duck.angularVelocity).toBeCloseTo(2, 1);
    expect(still).toMatchObject({ position: near([1.05, 1.05], 5), rotation: expect.closeTo(0, 2) });
  });

  test('a push off centre in 3D gives the momentum and the spin of a rigid box', async () => {
    const shape = box(3, [0, 0, 0], [0.12, 0.08, 0.04]);
    const sim = await create({
      ...playground(),
      dim: 3,
      origin: undefined,
      gravity: [0, 0, 0],
      bodies: [{ name: 'box', material: 'jelly', shape }],
    });
    sim.push('box', { impulse: Float32Array.of(0, 0, 0.0625), point: [0.11, 0.04, 0.02] });
    const [{ velocity, angularVelocity, mass }] = await sim.bodies();
    expect(velocity).toEqual(near([0, 0, 0.0625 / mass], 5));
    // The particles' lattice lacks 2 Δ² / 12 of the box's inertia, and their stencils add Δx² / 2.
    const spin = (-0.05 * 0.0625) / (mass * ((0.12 ** 2 + 0.04 ** 2 - 2e-4) / 12 + 2e-4));
    expect(angularVelocity).toEqual(near([0, spin, 0], 3));
    await sim.step(0.02);
    const turned = quat.setAxisAngle([0, 0, 0, 1], [0, 1, 0], 0.02 * spin);
    expect((await sim.bodies())[0].rotation).toEqual(near([...turned], 2));
  });

  test('addParticles names a body, which takes a push at once and outlives a checkpoint', async () => {
    const scene = playground({ bodies: [block('jelly', [0, 0], [0.1, 0.1], { name: 'ball' })] });
    const [sim, other] = [await create(scene), await create(scene)];
    void sim.addParticles(block('water', [2, 0], [2.1, 0.1]));
    void sim.addParticles(block('jelly', [1, 0], [1.2, 0.1], { name: 'ball' }));
    sim.push('ball', { impulse: [0, 10] });
    await other.restore(await sim.checkpoint());
    await expect(other.addParticles(block('jelly', [3, 0], [4, 1], { name: 'ball' }))).rejects.toThrow('no room');
    await other.step(0.1);
    expect(await other.bodies()).toMatchObject([
      { name: 'ball', position: near([1.1, 0.1], 4), rotation: expect.closeTo(0, 1) },
    ]);
    await other.removeParticles({ shape: box(2, [0.5, -1], [1.5, 1]) });
    other.push('ball', { impulse: [0, 1], point: [0, 0] });
    expect(await other.bodies()).toMatchObject([{ count: 0, mass: 0, position: [0, 0] }]);
    expect(() => other.push('bal', { impulse: [0, 1] })).toThrow('did you mean "ball"?');
    expect(() => other.push('ball', { impulse: [0] })).toThrow('push.impulse: must have 2 entries');
  });
});
