import { checkArgument, checkOptions, suggest } from '../arguments.ts';
import { SiltError } from '../errors.ts';
import { lift, type Dim, type Vec3 } from '../math/vectors.ts';
import type { UserAttribute } from '../scene/attributes.ts';
import { isUsed, type ResolvedScene } from '../scene/resolved.ts';

/** The options of `Surface.create`. */
export interface SurfaceOptions {
  /** Names of the materials to enclose, all in one mesh. By default, all. */
  materials?: readonly string[];
  /** Voxels to a particle spacing, from 0.25 to 2. By default 1, which is two to a cell in most scenes. */
  resolution?: number;
  /** How wide the bumps are that get smoothed away, from 0 for none to 2. By default 1, or 0 if all the materials are solids. */
  smoothing?: number;
  /** Gives positions from `sim.origin`, which keeps them exact far from the world's own origin. */
  relative?: boolean;
}

/** Checked options, and what follows from them. Lengths are in voxels. */
export interface Settings {
  dim: Dim;
  relative: boolean;
  attributes: readonly UserAttribute[];
  /** How many numbers those have in all. */
  numbers: number;
  /** If it is given, the buffers also hold `color` as linear light, raised to this power. */
  gamma?: number;
  /** In metres. */
  voxelSize: number;
  voxelsPerCell: number;
  /** Indices into the scene's materials, in ascending order. */
  materials: number[];
  /** The voxels that one particle fills. */
  particleVolume: number;
  /** The deviation of the Gaussian that a particle is spread into. */
  spread: number;
  /** The fill that each particle is made to see. It leaves a lone one about its own volume, and always holding a node. */
  leastFill: number;
  /** The share of the smoothing that is applied, the length that its limits scale with, and its Gaussian's deviation. */
  strength: number;
  scale: number;
  width: number;
  /** Nodes exist this far around each particle. */
  halo: number;
  /** Between the coarse nodes that carry velocities and materials. No vertex is further from a particle that made it. */
  stride: number;
  /** The axes in the order in which they are blurred. The one nearest to gravity is last. */
  axes: number[];
}

function checkRange(name: string, value: number, least: number, most: number): void {
  const holds = typeof value === 'number' && value >= least && value <= most;
  checkArgument(holds, `options.${name}`, `a number from ${least} to ${most}`, value);
}

function chosenMaterials(scene: ResolvedScene, names: SurfaceOptions['materials']): number[] {
  const known = scene.materials.map(({ name }) => name);
  if (names !== undefined) {
    checkArgument(Array.isArray(names) && names.length > 0, 'options.materials', 'an array of one name or more', names);
    for (const [at, name] of names.entries()) {
      checkArgument(typeof name === 'string', `options.materials[${at}]`, 'a string', name);
      if (known.includes(name)) continue;
      const fault = `the scene has no material "${name}"; ${suggest(name, known)}`;
      throw new SiltError('invalid-argument', `options.materials[${at}]: ${fault}`);
    }
  }
  return [...known.keys()].filter((index) => isUsed(scene, index) && (names ?? known).includes(known[index]));
}

/** Where node 0 lies among the mesh's positions. The scene's origin may move between two builds. */
export function originOf({ relative }: Settings, { origin }: ResolvedScene): Vec3 {
  return relative ? lift() : origin;
}

export function settingsFor(scene: ResolvedScene, options: SurfaceOptions): Settings {
  checkOptions('options', options, { materials: 'any', resolution: 'any', smoothing: 'any', relative: 'boolean' });
  const { dim, spacing, cellSize, gravity, attributes } = scene;
  const materials = chosenMaterials(scene, options.materials);
  // A solid's particles stay in their rows, and smoothing would only blunt its edges.
  const { resolution = 1, smoothing = Number(materials.some((index) => scene.materials[index].loose)) } = options;
  checkRange('resolution', resolution, 0.25, 2);
  checkRange('smoothing', smoothing, 0, 2);
  const voxelSize = spacing / resolution;
  const spread = Math.max(resolution, 1);
  const scale = spread * Math.max(smoothing, 1);
  return {
    relative: options.relative ?? false,
    attributes,
    numbers: attributes.flatMap(({ defaults }) => defaults).length,
    dim,
    voxelSize,
    voxelsPerCell: cellSize / voxelSize,
    materials,
    particleVolume: resolution ** dim,
    spread,
    leastFill: 0.49 + 0.05 * spread,
    stride: spread > 1.25 ? 4 : 2,
    strength: Math.min(smoothing, 1),
    scale,
    width: 2.5 * scale,
    halo: 4 * scale,
    axes: (dim === 3 ? [0, 2, 1] : [0, 1]).sort((a, b) => Math.abs(gravity[a]) - Math.abs(gravity[b])),
  };
}
