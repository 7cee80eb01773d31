// Periodic axes. The grid's blocks repeat, so a period holds whole blocks, and begins where the middle block's particles do.
import { rotated } from '../math/turns.ts';
import { lift, mapAxes, type Dim, type Vec3 } from '../math/vectors.ts';
import type { Piece } from '../shapes/primitives.ts';
import { isEndless, localDirection, type Shape } from '../shapes/shape.ts';
import { blockSide, REACH, seamOf } from './lattice.ts';
import type { ResolvedScene } from './resolved.ts';
import { AXES, type PeriodicInput } from './study-schema.ts';
import { sceneError } from './validate.ts';

interface Spaced {
  dim: Dim;
  cellSize: number;
  periodic?: PeriodicInput;
}

/** The most by which cells are made finer to fit. */
const MOST_REFINEMENT = 2;
/** In cells: what counts as no difference, and how far past an end a collider still acts on what lies inside. */
const [ROUNDING, SEAM_RANGE] = [1e-4, 4];

function periodicAxes({ periodic = {} }: Spaced): { axis: number; path: string; low: number; high: number }[] {
  return AXES.flatMap((name, axis) => {
    const ends = periodic[name];
    return ends ? [{ axis, path: `periodic.${name}`, low: ends[0], high: ends[1] }] : [];
  });
}

/** The largest cell, up to the scene's own, with which every period holds whole blocks. */
export function fittedCellSize(scene: Spaced): number {
  const axes = periodicAxes(scene);
  const side = blockSide(scene.dim);
  const { cellSize } = scene;
  const most = REACH - 2 * side;
  for (const { path, low, high } of axes) {
    if (high <= low) throw sceneError(path, `must end above where it begins, which is ${low}`);
    const cells = (high - low) / cellSize;
    if (cells > most + ROUNDING) throw sceneError(path, `spans over ${most} cells; shorten it, or raise cellSize`);
  }
  const blocks = axes.map(({ low, high }) => (high - low) / (side * cellSize));
  const isWhole = (count: number): boolean => Math.abs(count - Math.round(count)) * side < ROUNDING && count > 0.5;
  if (blocks.every(isWhole)) return cellSize;
  const longest = Math.max(...blocks);
  const last = Math.min(MOST_REFINEMENT * longest, most / side) + ROUNDING;
  for (let count = Math.max(Math.ceil(longest - ROUNDING), 1); count <= last; count++) {
    if (blocks.every((each) => isWhole((each * count) / longest))) return (cellSize * longest) / count;
  }
  const step = Number((side * cellSize).toPrecision(6));
  throw sceneError(
    axes[blocks.findIndex((count) => !isWhole(count))].path,
    `must span a multiple of ${side} cells, which is ${step} m; change its ends or cellSize`,
  );
}

/** In cells; zero along an axis that does not repeat. */
export function periodOf(scene: Spaced): Vec3 {
  const period = lift();
  for (const { axis, low, high } of periodicAxes(scene)) period[axis] = Math.round((high - low) / scene.cellSize);
  return period;
}

/** Along a periodic axis, the ends say where the origin is. */
export function alignedOrigin(scene: Spaced, origin: Vec3): Vec3 {
  const aligned: Vec3 = [...origin];
  for (const { axis, low } of periodicAxes(scene)) aligned[axis] = low - seamOf(scene.dim) * scene.cellSize;
  return aligned;
}

/** It would lie on top of itself. */
export function refuseLongerThanPeriod(scene: Spaced, { bounds: { min, max } }: Shape, path: string): void {
  for (const { axis, low, high, path: field } of periodicAxes(scene)) {
    if (max[axis] - min[axis] < high - low + scene.cellSize / 4) continue;
    throw sceneError(
      `${path}.shape`,
      `is longer than ${field}, which is [${low}, ${high}]; draw it between those ends`,
    );
  }
}

/** Which of a shape's own axes lies along one of the world's; -1 if none does. */
function ownAxis({ pose }: Shape, axis: number): number {
  const along = mapAxes((each) => Number(each === axis));
  return localDirection(pose, along).findIndex((part) => Math.abs(part) > 1 - 1e-9);
}

/** A box or cylinder that spans a period goes on past its ends, and as a container has no walls there. */
export function withOpenEnds(scene: Spaced, shape: Shape, pieces: Piece[]): Piece[] {
  const { cellSize } = scene;
  return periodicAxes(scene).reduce((kept, { axis, low, high }) => {
    const own = ownAxis(shape, axis);
    const { min, max } = shape.bounds;
    const spans = min[axis] < low + ROUNDING * cellSize && max[axis] > high - ROUNDING * cellSize;
    if (
      !spans ||
      !(shape.type === 'box' ? own >= 0 : shape.type === 'cylinder' && (own === 1 || (own === 0 && scene.dim === 2)))
    )
      return kept;
    return kept
      .filter(({ primitive, size }) => primitive !== 'plane' || size[own] === 0)
      .map((piece) => {
        if (piece.primitive === 'plane' || piece.size[own] !== shape.geometry.halfExtents[own]) return piece;
        return { ...piece, size: mapAxes((at) => piece.size[at] + (at === own ? 2 * SEAM_RANGE * cellSize : 0)) };
      });
  }, pieces);
}

/** Whether a collider looks different from the two ends of a periodic axis. */
function breaksAtSeam(scene: Spaced, shape: Shape, pieces: Piece[], axis: number, ends: number[]): boolean {
  const { min, max } = shape.bounds;
  const range = (SEAM_RANGE - 1) * scene.cellSize;
  if (isEndless(shape)) {
    return Math.abs(rotated(pieces[0].size, shape.pose.rotation)[axis]) > 1e-6;
  }
  const opened = withOpenEnds(scene, shape, shape.geometry.pieces);
  const own = ownAxis(shape, axis);
  if (opened.some(({ size }, at) => size[own] !== shape.geometry.pieces[at].size[own])) return false;
  const passesBoth = min[axis] <= ends[0] - range && max[axis] >= ends[1] + range;
  return !passesBoth && ends.some((end) => min[axis] < end + range && max[axis] > end - range);
}

export function periodicWarnings({ input, cellSize, givenCellSize, colliders }: ResolvedScene, most: number): string[] {
  const fitted = `cellSize is taken as ${Number(cellSize.toPrecision(6))} m, so that whole blocks of the grid fit "periodic".`;
  const seams = periodicAxes(input).flatMap(({ axis, path, low, high }) =>
    colliders.flatMap(({ shape, pieces, body }, at) => {
      if (body && !body.hinge)
        return [`colliders[${at}] is a free body, and does not come back if it passes an end of ${path}.`];
      const mend =
        'Colliders do not repeat: draw what lies within 4 cells of an end at both ends, or tilt gravity for a slope.';
      return breaksAtSeam(input, shape, pieces, axis, [low, high])
        ? [`colliders[${at}] differs between the ends of ${path}. ${mend}`]
        : [];
    }),
  );
  return [...(cellSize === givenCellSize ? [] : [fitted]), ...seams.slice(0, most)];
}
