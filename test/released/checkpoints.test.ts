// Each checkpoint comes with what the release read when it was `saved`, and three frames `later`.
import RAPIER from '@dimforge/rapier2d-compat';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CpuSimulation, Simulation, type Simulator } from '../../src/index.ts';
import { RapierCoupling } from '../../src/integrations/rapier/index.ts';
import { testDevice } from '../support/device.ts';
import {
  bytesOf,
  couplingHeader,
  expectClose,
  expectSameCourse,
  fieldsOf,
  jsonOf,
  sceneOf,
  splitCheckpoint,
  stateOf,
  withKirchhoffStress,
} from './fixtures.ts';

const device = await testDevice('shared');
const create = { cpu: (scene) => CpuSimulation.create(scene), gpu: (scene) => Simulation.create(device, scene) };
const BACKENDS = ['cpu', 'gpu'] as const;

/** Shares of each field's largest value. float32 rounds differently from the twin, and from driver to driver. */
const TOLERANCE = { twin: 1e-9, float32Read: 1e-4 };

/** Header fields that the released files lack, and open without. */
const OPTIONAL_FIELDS =
  /^\.(pace\.(bodySurge|fallStart)|(world|changes)\.disturbances|changes\.(multifield|lastFrame)|(layout|contents|columns\.(rest|sleepStiffness|displacements|plasticStrains|fragments))\..*)$/;

async function advance(stepper: Pick<Simulator, 'step'>) {
  for (let frame = 0; frame < 3; frame++) await stepper.step(1 / 60);
}

describe.each(['2d', '3d'])('%s', (folder) => {
  describe.each(BACKENDS)('on the %s', (backend) => {
    let sim: Simulator;
    beforeAll(async () => void (sim = await create[backend](sceneOf(folder))));
    afterAll(() => sim.destroy());

    test.each(BACKENDS)('a checkpoint from the %s opens as it was saved, and goes on as it did', async (writer) => {
      const { saved, later } = jsonOf(`${folder}/${writer}.json`);
      const twinOnly = backend === 'cpu' && writer === 'cpu';
      await sim.restore(bytesOf(`${folder}/${writer}.silt`));
      const state = await stateOf(sim);
      expect(state.stats).toMatchObject(saved.stats);
      if (backend === writer) {
        const { ids, materials, positions, velocities } = saved.particles;
        expect(state).toMatchObject({
          particles: { ids, materials, positions, velocities },
          colliders: saved.colliders,
        });
      }
      const tolerance = twinOnly ? TOLERANCE.twin : TOLERANCE.float32Read;
      expectClose(withKirchhoffStress(state), withKirchhoffStress(saved), tolerance);
      await advance(sim);
      expectSameCourse(await stateOf(sim), later, sceneOf(folder).cellSize);
    });

    test('a checkpoint of its own is written back with all it had, and later with the same fields', async () => {
      const bytes = bytesOf(`${folder}/${backend}.silt`);
      const released = splitCheckpoint(bytes);
      await sim.restore(bytes);
      const written = splitCheckpoint(await sim.checkpoint());
      // The scene's digests now leave out what cannot matter. That the released ones still fit, `restore` has shown.
      released.header.scene = written.header.scene;
      // The header has a digest of each column.
      expect(written).toMatchObject({ version: released.version, header: released.header });
      // A field that is only carried through would hide a new name until a frame has set it.
      await advance(sim);
      const fields = fieldsOf(splitCheckpoint(await sim.checkpoint()).header);
      expect(fields.filter((field) => !OPTIONAL_FIELDS.test(field))).toEqual(fieldsOf(released.header));
    });
  });
});

// Its particles had no history then, and F-bar needs one number of it.
test.each(BACKENDS)('a checkpoint of nearly incompressible rubber opens and goes on, on the %s', async (backend) => {
  const scene = sceneOf('rubber');
  const sim = await create[backend](scene);
  for (const writer of BACKENDS) {
    const { saved, later } = jsonOf(`rubber/${writer}.json`);
    await sim.restore(bytesOf(`rubber/${writer}.silt`));
    expectClose(await stateOf(sim), saved, TOLERANCE.float32Read);
    await advance(sim);
    expectSameCourse(await stateOf(sim), later, scene.cellSize);
  }
  sim.destroy();
});

// The release gave such a nozzle another rate, so only the opening can be compared.
test('a checkpoint whose emitter has the default rate opens, and the emitter goes on', async () => {
  const scene = sceneOf('2d');
  delete scene.emitters[0].rate;
  const sim = await create.cpu(scene);
  await sim.restore(bytesOf('nozzle/cpu.silt'));
  expect(await sim.stats()).toMatchObject({ substeps: 125, particles: 82, removed: 5 });
  await advance(sim);
  const { particles, removed } = await sim.stats();
  expect(particles + removed).toBeGreaterThan(87);
});

test.each(BACKENDS)("a coupling to the user's own Rapier world opens and goes on, on the %s", async (backend) => {
  await RAPIER.init();
  const sim = await create[backend](sceneOf('own-world'));
  const coupling = await RapierCoupling.create(sim, { rapier: RAPIER, world: new RAPIER.World({ x: 0, y: -9.81 }) });
  const bytes = bytesOf('own-world/coupling.bin');
  await sim.restore(bytesOf('own-world/cpu.silt'));
  coupling.restore(bytes);
  expect(couplingHeader(coupling.checkpoint())).toEqual(couplingHeader(bytes));
  await advance(coupling);
  expectSameCourse(await stateOf(sim), jsonOf('own-world/later.json'), sceneOf('own-world').cellSize);
  expect(fieldsOf(couplingHeader(coupling.checkpoint()))).toEqual(fieldsOf(couplingHeader(bytes)));
  coupling.destroy();
  sim.destroy();
});
