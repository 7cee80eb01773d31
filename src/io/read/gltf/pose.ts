// Puts the vertices of a glTF primitive into the world: morphs first, and then the skin or the node, as glTF orders them.
import type { Accessor, Document, Node, Primitive, Skin } from '@gltf-transform/core';
import { mat4, vec3 } from 'gl-matrix';
import { badFile, type InputFile } from '../input.ts';
import { createMatrix, instancesOf, recomposed, worldMatrices } from './transforms.ts';

/** Fills `out` with the vertices of one instance, and tells whether they are mirrored. */
export type Pose = (out: Float64Array, node: Node, primitive: Primitive, instance: number) => boolean;

const point: vec3 = new Float64Array(3);

function readPositions(out: Float64Array, primitive: Primitive): void {
  const positions = primitive.getAttribute('POSITION')!;
  const element: number[] = [];
  for (let at = 0; at < out.length; at += 3) out.set(positions.getElement(at / 3, element), at);
}

function transformed(points: Float64Array, at: number, matrix: mat4): vec3 {
  return vec3.transformMat4(point, vec3.set(point, points[at], points[at + 1], points[at + 2]), matrix);
}

function transformAll(points: Float64Array, matrix: mat4): boolean {
  for (let at = 0; at < points.length; at += 3) points.set(transformed(points, at, matrix), at);
  return mat4.determinant(matrix) < 0;
}

/** The accessor, which must have an element for each of the points. */
function perVertex(file: InputFile, accessor: Accessor | null, points: Float64Array, what: string): Accessor {
  if (accessor?.getCount() === points.length / 3) return accessor;
  throw badFile(file, `a mesh has ${points.length / 3} vertices, but ${what} for ${accessor?.getCount() ?? 0}.`);
}

function morph(file: InputFile, points: Float64Array, node: Node, primitive: Primitive): void {
  const weights = node.getWeights().length > 0 ? node.getWeights() : node.getMesh()!.getWeights();
  const shift: number[] = [];
  primitive.listTargets().forEach((target, index) => {
    if (!weights[index] || !target.getAttribute('POSITION')) return;
    const shifts = perVertex(file, target.getAttribute('POSITION'), points, 'a morph target');
    for (let at = 0; at < points.length; at += 3) {
      shifts.getElement(at / 3, shift);
      for (let axis = 0; axis < 3; axis++) points[at + axis] += weights[index] * shift[axis];
    }
  });
}

interface Joint {
  /** From where the mesh was bound to where the file has the joint. */
  matrix: mat4;
  /** -1 if it mirrors. */
  sign: number;
}

function jointsOf(file: InputFile, skin: Skin, nodes: Node[], world: Map<Node, mat4>): Joint[] {
  const numbers = skin.getExtras().joints as number[];
  const inverses = skin.getInverseBindMatrices();
  if (inverses && inverses.getCount() < numbers.length) {
    throw badFile(file, `a skin has ${numbers.length} joints, but inverse bind matrices for ${inverses.getCount()}.`);
  }
  return numbers.map((node, at) => {
    const inverse = (inverses?.getElement(at, [] as number[]) as mat4 | undefined) ?? createMatrix();
    const matrix = mat4.multiply(createMatrix(), world.get(nodes[node])!, inverse);
    return { matrix, sign: Math.sign(mat4.determinant(matrix)) };
  });
}

/** Linear blend skinning. */
function blend(file: InputFile, points: Float64Array, primitive: Primitive, joints: Joint[]): boolean {
  const sets: Accessor[][] = [];
  while (primitive.getAttribute(`JOINTS_${sets.length}`)) {
    const names = [`JOINTS_${sets.length}`, `WEIGHTS_${sets.length}`];
    sets.push(names.map((name) => perVertex(file, primitive.getAttribute(name), points, name)));
  }
  const [numbers, weights]: number[][] = [[], []];
  const sum: vec3 = new Float64Array(3);
  let [total, handedness] = [0, 0];
  const add = (at: number, number: number, weight: number): void => {
    const joint = joints[number];
    if (!joint) throw badFile(file, `a vertex uses joint ${number}, but its skin has only ${joints.length}.`);
    vec3.scaleAndAdd(sum, sum, transformed(points, at, joint.matrix), weight);
    total += weight;
    handedness += weight * joint.sign;
  };
  for (let at = 0; at < points.length; at += 3) {
    vec3.zero(sum);
    total = 0;
    for (const [jointSet, weightSet] of sets) {
      jointSet.getElement(at / 3, numbers);
      weightSet.getElement(at / 3, weights).forEach((weight, slot) => weight > 0 && add(at, numbers[slot], weight));
    }
    // Viewers give a vertex that has no weights to its first joint.
    if (total === 0) add(at, sets[0][0].getElement(at / 3, numbers)[0], 1);
    // Stored weights add up to 1 only roughly, which far from the origin would be metres.
    points.set(vec3.scale(sum, sum, 1 / total), at);
  }
  return handedness < 0;
}

export function exactPose(file: InputFile, document: Document): Pose {
  const world = worldMatrices(document, (matrix) => matrix);
  const nodes = document.getRoot().listNodes();
  const skins = new Map(
    document
      .getRoot()
      .listSkins()
      .map((skin) => [skin, jointsOf(file, skin, nodes, world)]),
  );
  const matrix = createMatrix();
  return (out, node, primitive, instance) => {
    readPositions(out, primitive);
    morph(file, out, node, primitive);
    const skin = node.getSkin();
    // A skinned mesh follows its joints alone, and not its node.
    if (skin && primitive.getAttribute('JOINTS_0')) return blend(file, out, primitive, skins.get(skin)!);
    return transformAll(out, mat4.multiply(matrix, world.get(node)!, instancesOf(node).matrix(matrix, instance)));
  };
}

/** By the nodes alone, without shear, and with instances in float32. ../precision.ts says what this is for. */
export function roughPose(_: InputFile, document: Document): Pose {
  const world = worldMatrices(document, recomposed);
  const matrix = createMatrix();
  const single = new Float32Array(16);
  return (out, node, primitive, instance) => {
    readPositions(out, primitive);
    return transformAll(out, mat4.multiply(matrix, world.get(node)!, instancesOf(node).matrix(single, instance)));
  };
}
