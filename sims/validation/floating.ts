import type { Scene } from 'silt-mpm';
import { between, isIncompressible, within, type Case, type Point, type Rig, type Series } from './case.ts';
import floatingScene from './floating-box.json' with { type: 'json' };
import { along, lastSecond, mean, standardDeviation } from './measure.ts';
import { prepare, run, type Frame } from './run.ts';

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

/** The standard deviation of the height of a box that starts at its draught. */
async function jitterAtRest(rig: Rig, scene: Scene): Promise<number> {
  const [box, ...others] = (rig.dim === 3 ? raft(scene) : scene).colliders!;
  const sunk = { ...box, shape: { ...box.shape, pose: { position: [0, -HEIGHT / 2, 0].slice(0, rig.dim) } } };
  const frames = await run(rig, { ...(rig.dim === 3 ? raft(scene) : scene), colliders: [sunk, ...others] });
  return standardDeviation(lastSecond(frames).map(({ colliders }) => colliders[0].position[1])) / scene.cellSize;
}

export const floatingBox: Case = async (rig) => {
  const scene = prepare(rig, floatingScene);
  const frames = await run(rig, rig.dim === 3 ? raft(scene) : scene);
  const points = frames.map((frame): Point => [frame.time, shareUnder(frame)]);
  const series: Series[] = [
    { label: 'Archimedes', reference: 'formula', points: [0, floatingScene.duration].map((time) => [time, 0.5]) },
    { label: 'Silt', points },
  ];
  const share = mean(lastSecond(frames).map(shareUnder));
  const checks = [within('share under water in the last second', share, 0.5, isIncompressible(rig) ? 0.05 : 0.1)];
  if (isIncompressible(rig)) checks.push(between('jitter at rest (cells)', await jitterAtRest(rig, scene), 0, 0, 0.05));
  return {
    checks,
    plot: { x: 'time (s)', y: 'share under water', series },
  };
};
