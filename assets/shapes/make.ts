// Makes the files beside it: npx tsx assets/shapes/make.ts
import { writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { TorusKnotGeometry } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';

/** A trefoil knot about a metre across. */
function knot(): string {
  const tube = new TorusKnotGeometry(0.27, 0.085, 96, 12).deleteAttribute('normal').deleteAttribute('uv');
  const { attributes, index } = mergeVertices(tube);
  const lines = (letter: string, words: string[]): string[] =>
    Array.from({ length: words.length / 3 }, (_, at) => `${letter} ${words.slice(3 * at, 3 * at + 3).join(' ')}\n`);
  const coordinates = Array.from(attributes.position.array, (value) => value.toFixed(4));
  const corners = Array.from(index!.array, (vertex) => String(vertex + 1));
  return [...lines('v', coordinates), ...lines('f', corners)].join('');
}

/** A hillside that falls along x, with a winding gully and two knolls. */
function hillside(): Uint8Array {
  const [width, height] = [129, 81];
  const data = new Uint16Array(width * height).map((_, at) => {
    const [x, z] = [(at % width) / (width - 1), Math.floor(at / width) / (height - 1)];
    const bump = (across: number, along = 0): number => Math.exp(-(across ** 2) - along ** 2);
    const slope = 0.9 * Math.max(1 - x / 0.85, 0) ** 1.4;
    const gully = 1 - 0.3 * bump((z - 0.5 - 0.12 * Math.sin(9 * x)) / 0.2);
    const knolls = 0.2 * bump((x - 0.58) / 0.06, (z - 0.45) / 0.09) + 0.14 * bump((x - 0.8) / 0.07, (z - 0.75) / 0.1);
    return Math.round(0xffff * (0.05 + slope * gully + knolls + 0.012 * Math.sin(31 * x) * Math.sin(23 * z)));
  });
  return encode({ width, height, data, depth: 16, channels: 1 });
}

/** An ESRI ASCII grid of a winding valley that opens on a fan. Its coordinates look like UTM's, but it is no real place. */
function valley(): string {
  const [columns, rows, cellSize] = [100, 40, 4];
  const heightAt = (x: number, y: number): number => {
    const floor = 1200 + 0.03 * (400 - x) + 75 * Math.max(1 - x / 260, 0) ** 1.6;
    const aside = y - 80 - 16 * Math.sin(x / 32) * Math.max(1 - x / 300, 0);
    return (
      floor +
      (24 / (1 + Math.exp((x - 190) / 25))) * (1 - Math.exp(-((aside / 36) ** 2))) +
      0.3 * Math.sin(x / 9) * Math.sin(y / 7)
    );
  };
  const lines = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) =>
      heightAt(cellSize * (column + 0.5), cellSize * (rows - row - 0.5)).toFixed(2),
    ).join(' '),
  );
  return [
    `ncols ${columns}`,
    `nrows ${rows}`,
    'xllcorner 640000',
    'yllcorner 5200000',
    `cellsize ${cellSize}`,
    ...lines,
    '',
  ].join('\n');
}

writeFileSync(new URL('valley.asc', import.meta.url), valley());
writeFileSync(new URL('knot.obj', import.meta.url), knot());
writeFileSync(new URL('hillside.png', import.meta.url), hillside());
