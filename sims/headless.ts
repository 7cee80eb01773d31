import { Simulation } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';

const device = await openDevice();
const sim = await Simulation.create(device, {
  dim: 2,
  cellSize: 0.02,
  materials: { water: { type: 'fluid' } },
  bodies: [{ material: 'water', shape: { type: 'box', min: [0, 0], max: [0.2, 0.4] } }],
  colliders: [{ shape: { type: 'box', min: [0, 0], max: [1, 1] }, container: true }],
});
for (let frame = 0; frame < 15; frame++) await sim.step(1 / 60);
const { count, positions } = await sim.read();
const front = Math.max(...positions.filter((_, index) => index % 2 === 0));
console.log(`After 0.25 s the front of ${count} particles is at x = ${front.toFixed(2)} m.`);
device.destroy();
