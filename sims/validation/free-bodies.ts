// Rigid bodies on the floor of a tank, and under water.
import type { ColliderInput, Scene } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { GRAVITY, within, type Case, type Point, type Rig } from './case.ts';
import { along, mean } from './measure.ts';
import { drive, type Frame } from './run.ts';

const [CELL, FPS] = [0.02, 30];
const [LENGTH, BREADTH] = [0.6, 0.32];
const BOX = [0.2, 0.12, 0.16];

/** It stands on the floor, in the middle of the tank's breadth. */
function block({ dim }: Rig, x: number, [length, height, breadth]: number[]): ColliderInput['shape'] {
  return { type: 'box', min: [x, 0, -breadth / 2].slice(0, dim), max: [x + length, height, breadth / 2].slice(0, dim) };
}

function tankWith(rig: Rig, body: ColliderInput, depth: number): Scene {
  return {
    ...{ dim: rig.dim, cellSize: CELL * rig.coarseness, fps: FPS, materials: { water: { type: 'fluid' } } },
    bodies: [{ material: 'water', shape: block(rig, 0, [LENGTH, depth, BREADTH]) }],
    colliders: [body, { shape: block(rig, 0, [LENGTH, 0.5, BREADTH]), container: true, friction: 0.3 }],
  };
}

/** Rapier keeps the body on the floor. A drag, from `calmFrom` on, stops the water's sloshing. */
function frames(rig: Rig, scene: Scene, seconds: number, calmFrom: number): Promise<Frame[]> {
  return drive(rig, scene, async ({ simulation, frame }) => {
    const [coupling, all] = [await RapierCoupling.create(simulation), [] as Frame[]];
    for (let index = 1; index <= seconds * FPS; index++) {
      await coupling.step(1 / FPS);
      if (index === Math.ceil(calmFrom * FPS)) simulation.setForces([{ type: 'drag', rate: 4 }]);
      all.push({ ...(await frame()), time: index / FPS });
    }
    coupling.destroy();
    return all;
  });
}

export const floodedBox: Case = async (rig) => {
  const tank = tankWith(rig, { shape: block(rig, 0.24, BOX), density: 500 }, 0.02);
  const tap = block(rig, 0.02, [0.04, 0.04, BREADTH]);
  const shape = { ...tap, pose: { position: [0.04, 0.22, 0].slice(0, rig.dim) } };
  const emitters = [{ material: 'water', shape, velocity: [0, -0.5, 0].slice(0, rig.dim), stop: 4 }];
  const all = await frames(rig, { ...tank, emitters }, 6, 4);
  const levelOf = (frame: Frame): number => {
    const [[centerX], x] = [frame.colliders[0].position, along(frame, 0)];
    return 2 * mean(along(frame, 1).filter((_, at) => Math.abs(x[at] - centerX) > 0.7 * BOX[0]));
  };
  const shares = all.slice(-FPS / 2).map((frame) => (levelOf(frame) - frame.colliders[0].position[1]) / BOX[1] + 0.5);
  const points = all.map(({ time, colliders }): Point => [time, colliders[0].position[1] - BOX[1] / 2]);
  return {
    checks: [within('share under water at the end', mean(shares), 0.5, 0.1)],
    plot: { x: 'time (s)', y: 'height over the floor (m)', series: [{ label: 'the box', points }] },
  };
};

async function buoyancyOf(rig: Rig, body: ColliderInput): Promise<number> {
  const all = await frames(rig, tankWith(rig, body, 0.32), 1.5, 1 / FPS);
  return mean(all.slice(-FPS / 2).map(({ colliders }) => colliders[0].force[1]));
}

export const buoyancy: Case = async (rig) => {
  const { dim } = rig;
  const radius = 0.08;
  const ball = { type: 'sphere', center: [0.3, 0.15, 0].slice(0, dim), radius } as const;
  const volumes = [
    Math.PI * radius ** 2 * (dim === 3 ? (4 * radius) / 3 : 1),
    BOX.slice(0, dim).reduce((a, b) => a * b),
  ];
  const [held, sunk] = volumes.map((volume) => 1000 * GRAVITY * volume);
  return {
    checks: [
      within('on a held ball, over ρ g V', (await buoyancyOf(rig, { shape: ball })) / held, 1, 0.05),
      within(
        'on a sunk box, over ρ g V',
        (await buoyancyOf(rig, { shape: block(rig, 0.2, BOX), density: 2500 })) / sunk,
        1,
        0.05,
      ),
    ],
  };
};
