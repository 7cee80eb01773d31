// Solids that are cut, and that break.
import type { Scene } from 'silt-mpm';
import { between, within, type Case, type Check, type Point, type Series } from './case.ts';
import { brick } from './contact.ts';
import { greatest, mean } from './measure.ts';

const CELL = 0.01;

/** A blade goes down through a jelly and the table under it, and is taken away. Then the halves are nudged together and apart. */
export const blade: Case = async (rig) => {
  const { dim } = rig;
  const [cellSize, cut] = [CELL * rig.coarseness, (vector: number[]): number[] => vector.slice(0, dim)];
  const checks: Check[] = [];
  // On a column of particles, and between two.
  for (const offset of rig.brief ? [0.25] : [0.25, 0, 0.4]) {
    const x = offset * cellSize;
    const sim = await rig.open({
      ...{ dim, cellSize, materials: { jelly: { type: 'elastic', youngModulus: 5e4 } } },
      bodies: [{ material: 'jelly', shape: brick(rig, [0, 0.03], [0.16, 0.06, 0.04]) }],
      colliders: [
        { shape: { type: 'plane', point: cut([0, 0, 0]), normal: cut([0, 1, 0]) } },
        { name: 'blade', shape: brick(rig, [x, 0.12], [cellSize / 5, 0.1, 0.1]), velocity: cut([0, -0.3, 0]) },
      ],
    });
    await sim.step(0.32);
    sim.removeCollider('blade');
    const center = cut([x, 0.03, 0]);
    for (const [strength, time] of [
      [-2, 0.06],
      [4, 0.2],
    ]) {
      sim.setForces([{ type: 'radial', center, strength }]);
      for (let frame = 0; frame < 4; frame++) await sim.step(time / 4);
    }
    const { count, positions, velocities } = await sim.read();
    sim.destroy();
    const rows = [...Array(count).keys()];
    const halves = [-1, 1].map((way) => rows.filter((row) => way * (positions[dim * row] - x) > 0));
    const strays = rows.filter((row) => Math.abs(positions[dim * row] - x) < 2 * cellSize);
    const label = `blade ${offset} cells off the middle`;
    const slower = Math.min(...halves.map((half) => Math.abs(mean(half.map((row) => velocities[dim * row])))));
    checks.push(
      between(`speed of the slower half, ${label} (m/s)`, slower, 0.7, 0.55, 0.85),
      between(`particles left between the halves, ${label}`, strays.length, 0, 0, 0),
    );
  }
  return { checks };
};

export const pulledBar: Case = async (rig) => {
  const { dim } = rig;
  const [strength, poissonRatio, speed] = [5000, 0.3, 0.01];
  const [checks, series] = [[] as Check[], [] as Series[]];
  for (const cellSize of rig.brief ? [CELL * rig.coarseness] : [CELL * rig.coarseness, (CELL * rig.coarseness) / 2]) {
    const [left, right] = [-0.1, 0.1].map((x) => brick(rig, [x, 0], [0.04, 0.1, 0.1]));
    const scene: Scene = {
      ...{ dim, cellSize, gravity: [0, 0, 0].slice(0, dim) },
      materials: { chalk: { type: 'elastic', youngModulus: 5e5, poissonRatio, strength } },
      bodies: [{ material: 'chalk', shape: brick(rig, [0, 0], [0.24, 0.04, 0.04]) }],
      colliders: [{ name: 'grip', shape: brick(rig, [0, 1], [0.1, 0.1, 0.1]), velocity: [speed, 0, 0].slice(0, dim) }],
      pins: [{ shape: left }, { shape: right, collider: 'grip' }],
      probes: [{ name: 'middle', shape: brick(rig, [0, 0], [0.1, 0.1, 0.1]) }],
    };
    const [sim, points] = [await rig.open(scene), [[0, 0]] as Point[]];
    for (let frame = 1; frame <= 135; frame++) {
      await sim.step(0.004);
      const [{ pressure }] = await sim.probes();
      // In plane strain the stress across the plane is ν times that along the bar.
      points.push([1000 * speed * 0.004 * frame, (-3 * pressure) / (dim === 2 ? 1 + poissonRatio : 1)]);
    }
    sim.destroy();
    const [label, stresses] = [`${Math.round(0.04 / cellSize)} cells thick`, points.map(([, stress]) => stress)];
    checks.push(
      within(`greatest stress, ${label} (Pa)`, greatest(stresses), strength, 0.1),
      between(`stress at the end over the strength, ${label}`, mean(stresses.slice(-45)) / strength, 0, -0.05, 0.05),
    );
    series.push({ label, points });
  }
  return { checks, plot: { x: 'stretch (mm)', y: 'stress (Pa)', series } };
};
