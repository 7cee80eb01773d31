// Prints the figures of docs/world.md: npx tsx test/world/figures.ts [--cell METRES] [--dim 2|3] [--cpu] [CASE]...
import { parseArgs } from 'node:util';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';
import { ballOnJelly, funnel, lightRaft, paddle, tankLoad, thinCup, type Create, type Size } from './cases.ts';

const { values, positionals } = parseArgs({
  options: {
    cell: { type: 'string', default: '0.02' },
    dim: { type: 'string', default: '2' },
    cpu: { type: 'boolean' },
  },
  allowPositionals: true,
});
const size = { dim: Number(values.dim), cellSize: Number(values.cell) } as Size;
const device = values.cpu ? undefined : await openDevice();
const create: Create = (scene) => (device ? Simulation.create(device, scene) : CpuSimulation.create(scene));

const cases: Record<string, () => Promise<object>> = {
  cup: () => thinCup(create, size),
  'carried-cup': () => thinCup(create, size, { carried: true }),
  'carried-mesh-cup': () => thinCup(create, size, { carried: true, faces: true }),
  funnel: () => funnel(create, size),
  paddle: () => paddle(create, size),
  tank: () => tankLoad(create, size),
  'light-ball': () => ballOnJelly(create, size, 100),
  'heavy-ball': () => ballOnJelly(create, size, 3000),
  raft: () => lightRaft(create, size),
};
for (const name of positionals.length > 0 ? positionals : Object.keys(cases)) {
  console.log(name, JSON.stringify(await cases[name]()));
}
device?.destroy();
