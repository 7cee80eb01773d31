// Answers the host's questions in float64. Lengths are in cells. simulation/questions.ts gives the layout.
import { lift, mapAxes, scaled } from '../../math/vectors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Columns } from '../attributes.ts';
import { toGridCollider, type GridColliderState } from '../colliders/collider.ts';
import { Neighbors } from './neighbors.ts';
import { firstHit } from './raycast.ts';
import { sampleNear } from './sample.ts';
import { MOST_WALLS, QUESTION_WORDS } from './weights.ts';

type Placed = Columns<'positions' | 'materials'>;

function answerEach(questions: Float64Array, answer: (question: Float64Array) => number[]): Float64Array {
  const answers = new Float64Array(questions.length);
  for (let at = 0; at < questions.length; at += QUESTION_WORDS) answers.set(answer(questions.subarray(at)), at);
  return answers;
}

export function answerRays(scene: ResolvedScene, particles: Placed, questions: Float64Array): Float64Array {
  const neighbors = new Neighbors(scene, particles);
  const { radius } = neighbors;
  return answerEach(questions, (question) => {
    neighbors.onlyMaterial = question[7];
    const ray = { start: scaled(lift(question), 1 / radius), direction: lift(question.subarray(4)) };
    const hit = firstHit(neighbors, ray, question[3] / radius);
    return hit ? [...hit.normal, hit.material, hit.distance * radius] : [0, 0, 0, -1];
  });
}

export function answerPoints(
  scene: ResolvedScene,
  particles: Placed & Columns<'velocities' | 'pressures'>,
  colliders: readonly GridColliderState[],
  questions: Float64Array,
): Float64Array {
  const neighbors = new Neighbors(scene, particles);
  const { radius } = neighbors;
  const pieces = colliders.flatMap((state, at) => {
    const position = mapAxes((axis) => state.position[axis] + state.fraction[axis]);
    const collider = toGridCollider(scene, scene.colliders[at], { ...state, position });
    return collider.pieces.map((piece) => ({ collider, piece }));
  });
  const walls = pieces.slice(0, MOST_WALLS);
  const columns = [...particles.pressures, ...particles.velocities];
  return answerEach(questions, (question) => {
    const { fill, means, material, surface } = sampleNear(
      neighbors,
      walls,
      columns,
      scaled(lift(question), 1 / radius),
    );
    return [...lift(means.slice(1)), material, surface * radius, fill, means[0]];
  });
}
