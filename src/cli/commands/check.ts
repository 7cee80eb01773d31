import { gpuBytes } from '../../backends/gpu/capacity.ts';
import { needsRapier } from '../../integrations/rapier/touch.ts';
import { meanParticles } from '../../scene/emitters.ts';
import { solverChoice } from '../../scene/solver.ts';
import type { MeshReading } from '../../shapes/shape.ts';
import { summarizeScene } from '../../simulation/summary.ts';
import { sceneFromArguments, type SceneOptions } from '../arguments.ts';
import { EXIT } from '../exit.ts';
import { lastFrameOf } from '../frames.ts';
import { byteSize, count, printJson, printRows, rounded } from '../print.ts';
import { spelledOut } from '../report.ts';

const READINGS: Record<MeshReading, string> = {
  solid: 'a solid; for a hollow vessel, give "thickness"',
  sheet: 'a sheet, since it is flat or has a wide opening',
  'solid and sheet': 'a solid, with sheets where parts are flat or have a wide opening',
  'capped solid': 'a solid, with its wide openings capped',
  shell: 'a shell of the given thickness',
};

export async function check(source: string, options: SceneOptions): Promise<number> {
  const scene = await sceneFromArguments(source, options);
  const { particles, particlesByBody, droppedByBody, meshes, limit, derived, ...steps } = summarizeScene(scene);
  const { substepsPerFrame, fullSubstepsPerFrame, timeStep } = steps;
  const choice = solverChoice(scene);
  const lastFrame = lastFrameOf(scene);
  const bytes = gpuBytes(scene, particles);

  if (options.json) {
    const cost = { particles, particlesByBody, frames: lastFrame + 1, substepsPerFrame, timeStep, gpuBytes: bytes };
    printJson({
      status: 'done',
      ...cost,
      fullSubstepsPerFrame,
      limitedBy: limit.path,
      ...choice,
      droppedByBody,
      meshes,
      derived,
      scene: spelledOut(scene),
    });
    return EXIT.done;
  }
  console.log(`${source} is a valid ${scene.dim}D scene.\n`);
  const dropped = droppedByBody.reduce((total, amount) => total + amount, 0);
  const later = fullSubstepsPerFrame > substepsPerFrame ? `, and ${count(fullSubstepsPerFrame)} at full speed` : '';
  printRows([
    ['particles', count(particles) + (dropped > 0 ? `, and ${count(dropped)} dropped` : '')],
    ['frames', `0 to ${count(lastFrame)}: ${scene.duration} s at ${scene.fps} a second`],
    ['solver', `${choice.solver}, since ${choice.solverReason}`],
    ['substeps', `${count(substepsPerFrame)} a frame at the start, of ${rounded(timeStep * 1000)} ms each${later}`],
    ['limited by', `${limit.path}: ${limit.advice}, or raise cellSize`],
    [
      'work',
      `about ${count(rounded(meanParticles(scene, particles) * fullSubstepsPerFrame * lastFrame))} particle-substeps`,
    ],
    ['GPU memory', byteSize(bytes)],
  ]);
  if (needsRapier(scene))
    console.log('\nFree bodies can touch other colliders, so a run takes short steps with Rapier.');
  if (Object.keys(meshes).length > 0) {
    console.log('\nWhat each mesh was taken for:');
    printRows(Object.entries(meshes).map(([path, reading]) => [`  ${path}`, READINGS[reading]]));
  }
  console.log('\nDerived values, which --set can pin:');
  printRows(Object.entries(derived).map(([path, value]) => [`  ${path}`, JSON.stringify(value)]));
  return EXIT.done;
}
