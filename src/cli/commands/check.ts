import { gpuBytes } from '../../backends/gpu/capacity.ts';
import { needsRapier } from '../../integrations/rapier/touch.ts';
import { summarizeScene } from '../../simulation/check.ts';
import { sceneFromArguments, type SceneOptions } from '../arguments.ts';
import { EXIT } from '../exit.ts';
import { lastFrameOf } from '../frames.ts';
import { byteSize, count, printJson, printRows, rounded } from '../print.ts';
import { spelledOut } from '../report.ts';

export async function check(source: string, options: SceneOptions): Promise<number> {
  const scene = await sceneFromArguments(source, options);
  const { particles, particlesByBody, substepsPerFrame, timeStep, derived } = summarizeScene(scene);
  const lastFrame = lastFrameOf(scene);
  const bytes = gpuBytes(scene, particles);

  if (options.json) {
    const cost = { particles, particlesByBody, frames: lastFrame + 1, substepsPerFrame, timeStep, gpuBytes: bytes };
    printJson({ status: 'done', ...cost, derived, scene: spelledOut(scene) });
    return EXIT.done;
  }
  console.log(`${source} is a valid ${scene.dim}D scene.\n`);
  printRows([
    ['particles', count(particles)],
    ['frames', `0 to ${count(lastFrame)}: ${scene.duration} s at ${scene.fps} a second`],
    ['substeps', `${count(substepsPerFrame)} a frame at the start, of ${rounded(timeStep * 1000)} ms each`],
    ['work', `about ${count(rounded(particles * substepsPerFrame * lastFrame))} particle-substeps`],
    ['GPU memory', byteSize(bytes)],
  ]);
  if (needsRapier(scene))
    console.log('\nFree bodies can touch other colliders, so a run takes short steps with Rapier.');
  console.log('\nDerived values, which --set can pin:');
  printRows(Object.entries(derived).map(([path, value]) => [`  ${path}`, JSON.stringify(value)]));
  return EXIT.done;
}
