import { join } from 'node:path';
import { encodeGeoTiff, flowMaps, mapGridOf, type MapGrid } from '../../io/write/raster.ts';
import type { Particles } from '../../simulation/simulator.ts';
import { readInput, writeWhole } from '../files.ts';
import { changedSinceCheckpoint } from './mark.ts';
import { RASTERS } from './names.ts';
import type { WriterOptions, Writer } from './writer.ts';

/**
 * The greatest depth and speed so far, and the last depth. A run that resumes reads the first two back. They may already hold
 * frames past its checkpoint, but it makes those again.
 */
export function rasterWriter({ folder, scene, saved }: WriterOptions): Writer {
  const grid = mapGridOf(scene) as MapGrid;
  const maps = RASTERS.map((): Float32Array => new Float32Array(grid.columns * grid.rows));
  return {
    async begin() {
      const { readGeoTiff } = await import('../../io/read/terrain/geotiff.ts');
      for (const [at, name] of RASTERS.entries()) {
        if (!saved[name]) continue;
        const file = await readInput(join(folder, name));
        const { heights } = await readGeoTiff(file, () => {});
        if (heights.length !== maps[at].length) throw changedSinceCheckpoint(file.name);
        maps[at] = Float32Array.from(heights, (value) => value || 0);
      }
    },
    async prepare({ frame }) {
      const { depth, speed } = flowMaps(scene, grid, frame(['velocities']).particles as Particles);
      const commit = async (): Promise<void> => {
        [depth, speed].forEach((now, at) => (maps[at] = maps[at].map((most, pixel) => Math.max(most, now[pixel]))));
        maps[2] = depth;
      };
      return { commit };
    },
    async save() {
      for (const [at, name] of RASTERS.entries())
        await writeWhole(join(folder, name), [await encodeGeoTiff(grid, maps[at])]);
      return Object.fromEntries(RASTERS.map((name) => [name, {}]));
    },
  };
}
