import type { Scene } from 'silt-mpm';
import { between, isIncompressible, within, type Case, type Check, type Point, type Rig, type Series } from './case.ts';
import floatingScene from './floating-box.json' with { type: 'json' };
import { along, lastSecond, mean, standardDeviation } from './measure.ts';
import { drive, prepare, run, type Frame } from './run.ts';

const [BOX] = floatingScene.colliders;
const [WIDTH, HEIGHT] = BOX.shape.max.map((high, axis) => high - BOX.shape.min[axis]);
const TANK_BREADTH = 0.4;

/** A square raft with water all round it, since a slab's side walls would touch the box. */
function raft(scene: Scene): Scene {
  const widen = <Thing extends { shape: { min: number[]; max: number[] } }>(thing: Thing, breadth: number): Thing => {
    const { min, max } = thing.shape;
    return { ...thing, shape: { ...thing.shape, min: [...min, -breadth / 2], max: [...max, breadth / 2] } };
  };
  const bodies = floatingScene.bodies.map((body) => widen(body, TANK_BREADTH));
  const colliders = floatingScene.colliders.map((each) => widen(each, each === BOX ? WIDTH : TANK_BREADTH));
  return { ...scene, dim: 3, bodies, colliders } as Scene;
}

/** Against the level of the open water on either side. */
function shareUnder(frame: Frame): number {
  const [centerX, centerY] = frame.colliders[0].position;
  const x = along(frame, 0);
  const level = 2 * mean(along(frame, 1).filter((_, at) => Math.abs(x[at] - centerX) > WIDTH / Math.SQRT2));
  return (level - centerY) / HEIGHT + 0.5;
}

/** A liquid with no viscosity would let the box bob for minutes, so it is first brought to rest by a drag. */
function atRest(rig: Rig, scene: Scene): Promise<Check[]> {
  return drive(rig, scene, async ({ simulation, advance, frame }) => {
    simulation.setForces([{ type: 'drag', rate: 12 }]);
    await advance(3);
    simulation.setForces([]);
    const frames: Frame[] = [];
    while (frames.length < 20) frames.push(await advance(0.1).then(frame));
    const jitter = standardDeviation(frames.map(({ colliders }) => colliders[0].position[1])) / scene.cellSize;
    return [
      within('share under water at rest', mean(frames.map(shareUnder)), 0.5, 0.05),
      between('jitter at rest (cells)', jitter, 0, 0, 0.05),
    ];
  });
}

export const floatingBox: Case = async (rig) => {
  const scene = rig.dim === 3 ? raft(prepare(rig, floatingScene)) : prepare(rig, floatingScene);
  const frames = await run(rig, scene);
  const points = frames.map((frame): Point => [frame.time, shareUnder(frame)]);
  const series: Series[] = [
    { label: 'Archimedes', reference: 'formula', points: [0, floatingScene.duration].map((time) => [time, 0.5]) },
    { label: 'Silt', points },
  ];
  const share = mean(lastSecond(frames).map(shareUnder));
  const checks = [within('share under water in the last second', share, 0.5, 0.1)];
  if (isIncompressible(rig)) checks.push(...(await atRest(rig, scene)));
  return {
    checks,
    plot: { x: 'time (s)', y: 'share under water', series },
  };
};
