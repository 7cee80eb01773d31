import { attributesIn, columnNames, type Widths } from './attributes.ts';
import { interleave } from './columns.ts';
import { parseCsvColumns } from './csv.ts';
import { badFile, formatOf, type InputFile } from './input.ts';
import { parsePly } from './ply.ts';

/** Vectors have `dim` numbers each. */
export interface ParticleCloud {
  count: number;
  positions: Float64Array;
  velocities?: Float64Array;
  attributes?: Record<string, Float64Array>;
}

const POSITION = ['x', 'y', 'z'];
const VELOCITY = ['vx', 'vy', 'vz'];

/** Positions, and velocities and these attributes if the file has them, from PLY or CSV. Silt's own frames can be read back. */
export async function parseParticles(file: InputFile, dim: 2 | 3, widths: Widths = {}): Promise<ParticleCloud> {
  const others = columnNames(widths);
  const { columns, whites } =
    formatOf(file, ['ply', 'csv', 'tsv', 'txt']) === 'ply'
      ? parsePly(file, { names: [...POSITION, ...VELOCITY, ...others], faces: false })
      : { columns: await parseCsvColumns(file, [...POSITION, ...VELOCITY], others), whites: undefined };
  const positions = interleave(file, columns, POSITION.slice(0, dim));
  if (positions.length === 0) throw badFile(file, 'there are no particles in it.');
  const depths = columns.get('z');
  if (dim === 2 && depths?.some((z) => z !== depths[0])) {
    throw badFile(file, 'its points differ in z, but the scene has "dim": 2.');
  }
  const moves = VELOCITY.some((name) => columns.has(name));
  const velocities = moves ? interleave(file, columns, VELOCITY.slice(0, dim)) : undefined;
  return { count: positions.length / dim, positions, velocities, ...attributesIn(file, columns, widths, whites) };
}
