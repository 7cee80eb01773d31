// Prints the figures of docs/world.md: npx tsx test/bench/world.ts [CELL_SIZE] [DIM...]
import { Simulation, type Scene } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';
import { ballOnJelly, funnel, lightRaft, paddle, tankLoad, thinCup } from '../world/cases.ts';

const [cellSize = 0.005, ...dims] = process.argv.slice(2).map(Number);
const device = await openDevice();
const create = (scene: Scene) => Simulation.create(device, scene);

for (const dim of (dims.length > 0 ? dims : [2, 3]) as (2 | 3)[]) {
  const size = { dim, cellSize };
  const cases = {
    cup: () => thinCup(create, size),
    'carried cup': () => thinCup(create, size, { carried: true }),
    'carried mesh cup': () => thinCup(create, size, { carried: true, faces: true }),
    funnel: () => funnel(create, size),
    paddle: () => paddle(create, size),
    tank: () => tankLoad(create, size),
    'light ball on jelly': () => ballOnJelly(create, size, 100),
    'heavy ball on jelly': () => ballOnJelly(create, size, 3000),
    raft: () => lightRaft(create, size),
  };
  for (const [name, measure] of Object.entries(cases)) console.log(`${dim}D ${name}`, JSON.stringify(await measure()));
}
device.destroy();
