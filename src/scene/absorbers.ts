// Regions that swallow waves: a drag that grows as the square of the way in (a sponge layer, Israeli and Orszag 1981).
import { vec3 } from 'gl-matrix';
import { flowSpeed } from '../materials/elasticity.ts';
import { rotated } from '../math/turns.ts';
import { centerOf, lift, mapAxes, scaled, type Vec3 } from '../math/vectors.ts';
import { localDirection } from '../shapes/shape.ts';
import { highest, lowest, upOf } from './energy.ts';
import { resolveForce, type Force } from './forces.ts';
import { regionShape } from './regions.ts';
import type { ResolvedScene } from './resolved.ts';
import { sceneError } from './validate.ts';

/** The drag at the far end, over a wave's angular frequency. It reflects least, 2%, of a wave as long as the absorber. */
const STRENGTH = 2.5;
/** Of a solid's pressure waves. It lies between their speed and that of shear waves, and serves both. */
const MIDDLE_SPEED = 0.75;
/** Cells by which it reaches past its sides and its far end, for the nodes of the particles there. */
const MARGIN = 2;

/** Of a wave of that length, in the material that starts in the box: on a liquid's surface, or through a solid. */
function frequencyIn(scene: ResolvedScene, box: ResolvedScene['bounds'], length: number): number {
  const wavenumber = (2 * Math.PI) / length;
  const g = vec3.length(scene.gravity);
  const up = upOf(scene.gravity);
  const reachesIn = ({ min, max }: typeof box, axis: number): boolean =>
    Math.min(max[axis], box.max[axis]) - Math.max(min[axis], box.min[axis]) > scene.spacing;
  const inside = scene.bodies.filter(({ shape }) =>
    [0, 1, 2].slice(0, scene.dim).every((axis) => reachesIn(shape.bounds, axis)),
  );
  const waves = inside.map(({ material }) => scene.materials[material]).filter(({ deforms }) => deforms || g === 0);
  const speed = Math.max(0, ...waves.map(({ waveSpeed }) => MIDDLE_SPEED * waveSpeed));
  if (speed > 0 || g === 0) return wavenumber * (speed || flowSpeed(scene.context));
  const top = Math.max(
    ...(inside.length > 0 ? inside.map(({ shape }) => shape.bounds) : [box]).map((each) => highest(each, up)),
  );
  const depth = Math.min(top, highest(box, up)) - lowest(box, up);
  return Math.sqrt(g * wavenumber * Math.tanh(wavenumber * depth));
}

export function resolveAbsorbers(scene: ResolvedScene): Force[] {
  const { dim, cellSize, bounds, input } = scene;
  return (input.absorbers ?? []).map(({ shape: given, direction, period, velocity }, at) => {
    const path = `absorbers[${at}]`;
    if (given.type !== 'box' || given.thickness !== undefined)
      throw sceneError(`${path}.shape`, 'must be a box, with no "thickness"');
    const { pose, geometry, bounds: box } = regionShape(given, input, path);
    const half = geometry.halfExtents;
    const way = direction ? lift(direction) : (vec3.subtract(lift(), pose.position, centerOf(bounds)) as Vec3);
    const own = localDirection(pose, way).slice(0, dim);
    const leads = own.map((part, axis) => Math.abs(part) / (direction ? 1 : half[axis]));
    const along = leads.indexOf(Math.max(...leads));
    if (leads[along] < 1e-6)
      throw sceneError(`${path}.direction`, 'is needed, and not all zeros: the way that waves go in');
    const rate = STRENGTH * (period ? (2 * Math.PI) / period : frequencyIn(scene, box, 2 * half[along]));
    const axes = [along, (along + 1) % 3, (along + 2) % 3].map((axis) => {
      const unit = mapAxes((each) => Number(each === axis));
      const perMetre = axis === along ? Math.sign(own[along]) / half[axis] : 1 / (half[axis] + MARGIN * cellSize);
      return scaled(rotated(unit, pose.rotation), perMetre);
    });
    const drag = resolveForce({ type: 'drag', center: pose.position, rate, velocity }, dim);
    return { ...drag, box: { axes, end: 1 + (MARGIN * cellSize) / half[along] } };
  });
}
