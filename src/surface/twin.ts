// The surface's stages in float64, from what either backend holds.
import type { Backend } from '../backends/backend.ts';
import { ATTRIBUTES, type Columns } from '../mpm/attributes.ts';
import { toGridCollider, type GridCollider } from '../mpm/colliders/collider.ts';
import { mapAxes, type Vec3 } from '../math/vectors.ts';
import { CELL_STEPS, GRID_CELLS } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { Blocks, reachOf } from './blocks.ts';
import { blur, blursFor, sharpened } from './blur.ts';
import { contour, insideNodes } from './contour.ts';
import { levelOf } from './level.ts';
import type { Built, SurfaceData } from './mesh.ts';
import { Motion, type Cloud } from './motion.ts';
import { originOf, type Settings } from './settings.ts';
import { splat } from './splat.ts';
import { vertexOn } from './vertices.ts';
import { keepVolume } from './volume.ts';
import { Walls } from './walls.ts';

const NEEDED = ['positions', 'velocities', 'affine', 'materials', 'attributes'] as const;

function cloudOf(
  scene: ResolvedScene,
  settings: Settings,
  columns: Columns<(typeof NEEDED)[number]>,
): Cloud & Pick<Built, 'outOfReach'> {
  const { dim, voxelsPerCell, voxelSize, materials } = settings;
  const inVoxels = (steps: number): number => (steps / CELL_STEPS - GRID_CELLS / 2) * voxelsPerCell;
  const chosen = [...columns.materials[0].keys()].filter((row) => materials.includes(columns.materials[0][row]));
  const rows = chosen.filter((row) =>
    columns.positions.every((column) => Math.abs(inVoxels(column[row])) < reachOf(dim)),
  );
  const interleave = (name: (typeof NEEDED)[number], convert: (value: number) => number): Float64Array => {
    const width = ATTRIBUTES[name].initial.length;
    const entries = ATTRIBUTES[name].stored(scene);
    const values = new Float64Array(width * rows.length);
    columns[name].forEach((column, word) =>
      rows.forEach((row, at) => (values[width * at + entries[word]] = convert(column[row]))),
    );
    return values;
  };
  return {
    positions: interleave('positions', inVoxels),
    velocities: interleave('velocities', (speed) => speed),
    affine: interleave('affine', (rate) => rate * voxelSize),
    materials: Uint32Array.from(rows, (row) => materials.indexOf(columns.materials[0][row])),
    numbers: columns.attributes.map((column) => Float64Array.from(rows, (row) => column[row])),
    outOfReach: chosen.length - rows.length,
  };
}

/** Depths under the surface. */
function fieldOf(settings: Settings, blocks: Blocks, walls: Walls, positions: Float64Array): Float64Array {
  const blurs = blursFor(settings);
  const volumes = splat(settings, blocks, positions);
  const blurred = (sums: Float64Array): Float64Array =>
    blur(
      blocks,
      walls,
      blurs.narrow,
      sums.map((sum, node) => sum / Math.max(walls.open[node], 1e-9)),
    );
  const lacking = splat(settings, blocks, positions, blurred(volumes));
  const fill = blurred(volumes.map((volume, node) => volume + lacking[node]));
  const wide = blur(blocks, walls, blurs.wide, fill.map(sharpened));
  const wider = blur(blocks, walls, blurs.wide, wide);
  return keepVolume(settings, blocks, walls, volumes, levelOf(settings, fill, wide, wider));
}

function meshOf(settings: Settings, cloud: Cloud, colliders: readonly GridCollider[], origin: Vec3): SurfaceData {
  const { dim, voxelSize, halo } = settings;
  const blocks = new Blocks(dim, cloud.positions, halo);
  const walls = new Walls(settings, blocks, colliders);
  const field = fieldOf(settings, blocks, walls, cloud.positions);
  const level = { blocks, walls, field, inside: insideNodes(blocks, field, walls.flags) };
  const { edges, indices } = contour(blocks, level.inside);
  const motion = new Motion(settings, blocks, cloud);
  const [positions, normals, velocities] = [0, 1, 2].map(() => new Float32Array(dim * edges.length));
  const carried = settings.attributes.map(({ defaults }) => new Float32Array(defaults.length * edges.length));
  const materials = Uint32Array.from(edges, (edge, vertex) => {
    const { position, normal } = vertexOn(level, edge);
    const { velocity, material, numbers } = motion.at(edge >> 2, position);
    settings.attributes.forEach(({ first, defaults: { length } }, at) =>
      carried[at].set(numbers.slice(first, first + length), length * vertex),
    );
    for (let axis = 0, at = dim * vertex; axis < dim; axis++, at++) {
      [positions[at], normals[at], velocities[at]] = [
        origin[axis] + voxelSize * position[axis],
        normal[axis],
        velocity[axis],
      ];
    }
    return material;
  });
  const attributes = Object.fromEntries(settings.attributes.map(({ name }, at) => [name, carried[at]]));
  return { positions, normals, velocities, materials, attributes, indices: Uint32Array.from(indices) };
}

/** Of the backend's state at the call. */
export async function buildOnCpu(scene: ResolvedScene, settings: Settings, backend: Backend): Promise<Built> {
  const [columns, states] = await Promise.all([backend.columns(NEEDED), backend.colliders()]);
  const colliders = states.map((state, at) => {
    const position = mapAxes((axis) => state.position[axis] + state.fraction[axis]);
    return toGridCollider(scene, scene.colliders[at], { ...state, position });
  });
  const cloud = cloudOf(scene, settings, columns);
  return { mesh: meshOf(settings, cloud, colliders, originOf(settings, scene)), outOfReach: cloud.outOfReach };
}
