import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => file.slice(0, -ending.length));

test('every stage of the twin has a shader of its name', () => {
  // These hold data and the order of stages. On the GPU, binning is several kernels.
  const notStages = 'attributes body-sums cfl cures schedule twin colliders/collider grid/bin grid/nodes'.split(' ');
  notStages.push('projection/limits', 'projection/stages');
  notStages.push('colliders/command-fields', 'regions/placed', 'sleep/resting');
  // The GPU's periodic axes are in shaders/mpm/open.
  notStages.push('stiffness', 'grid/periodic');
  const shaders = filesIn('shaders/mpm', '.wgsl').map((name) => name.replaceAll('_', '-'));
  expect(
    filesIn('src/mpm', '.ts')
      .filter((name) => !shaders.includes(name) && !name.endsWith('constants'))
      .sort(),
  ).toEqual(notStages.sort());
});

test.each(['mpm', 'materials', 'shapes', 'backends'])(
  'no number in shaders/%s is declared in TypeScript too',
  (folder) => {
    const numbers = (path, ending) =>
      filesIn(path, ending).flatMap((file) => {
        const text = readFileSync(`${path}/${file}${ending}`, 'utf8');
        return Array.from(text.matchAll(/^(?:export )?const ([A-Z_]+) = [\d.]/gm), ([, name]) => name);
      });
    const onHost = ['mpm', 'materials', 'shapes', 'backends', 'scene'].flatMap((name) => numbers(`src/${name}`, '.ts'));
    expect(onHost).toContain('SKIN');
    expect(numbers(`shaders/${folder}`, '.wgsl').filter((name) => onHost.includes(name))).toEqual([]);
  },
);
