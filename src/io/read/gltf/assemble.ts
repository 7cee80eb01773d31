// Joins every instance of every primitive of a glTF scene into one list of triangles.
import { Primitive, type Accessor, type Document, type Mesh, type Node } from '@gltf-transform/core';
import { saturate } from '../../../math/scalars.ts';
import { badFile, checkLimit, INPUT_LIMITS, type InputFile } from '../input.ts';
import { checkMeshSize, type TriangleMesh } from '../triangles.ts';
import type { Pose } from './pose.ts';
import { instancesOf } from './transforms.ts';

/** Vertices times their morph targets and sets of joints. A small file could list the same ones without end. */
const MOST_BLENDS = 50 * INPUT_LIMITS.triangles;

interface Size {
  triangles: number;
  vertices: number;
  blends: number;
}

function sizeOf(file: InputFile, primitive: Primitive): Size {
  const vertices = primitive.getAttribute('POSITION')!.getCount();
  const corners = primitive.getIndices()?.getCount() ?? vertices;
  const isList = primitive.getMode() === Primitive.Mode.TRIANGLES;
  if (isList && corners % 3 !== 0) throw badFile(file, 'a triangle does not have three corners.');
  const blends = vertices * (primitive.listTargets().length + primitive.listSemantics().length - 1);
  return { triangles: isList ? corners / 3 : Math.max(corners - 2, 0), vertices, blends };
}

function addSize(sum: Size, size: Size, times = 1): Size {
  for (const key of ['triangles', 'vertices', 'blends'] as const) sum[key] += times * size[key];
  return sum;
}

const noSize = (): Size => ({ triangles: 0, vertices: 0, blends: 0 });

/** Where a triangle's corner, from 0 to 2, is in its primitive's list. */
function placeOf(mode: number, triangle: number, corner: number): number {
  if (mode === Primitive.Mode.TRIANGLES) return 3 * triangle + corner;
  if (mode === Primitive.Mode.TRIANGLE_FAN) return corner === 0 ? 0 : triangle + corner;
  return triangle % 2 === 0 ? triangle + corner : triangle + 2 - corner;
}

/** Depth first, with a stack of its own, since a chain of nodes can be deeper than the call stack. */
function* nodesWithMeshes(document: Document): Generator<Node> {
  const stack = document.getRoot().listScenes()[0].listChildren().reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node.getMesh()) yield node;
    for (const child of node.listChildren().reverse()) stack.push(child);
  }
}

/** glTF's colours are linear, and a scene's are sRGB. */
function encodedColors(colors: Accessor): Float64Array {
  const encoded = new Float64Array(3 * colors.getCount());
  const color = [0, 0, 0, 0];
  for (let vertex = 0; vertex < colors.getCount(); vertex++) {
    colors.getElement(vertex, color);
    for (let channel = 0; channel < 3; channel++) {
      const level = saturate(color[channel] || 0);
      encoded[3 * vertex + channel] = level <= 0.0031308 ? 12.92 * level : 1.055 * level ** (1 / 2.4) - 0.055;
    }
  }
  return encoded;
}

export function assemble(file: InputFile, document: Document, pose: Pose): TriangleMesh {
  const contents = new Map<Mesh | null, { parts: (Size & { primitive: Primitive })[]; size: Size }>();
  for (const mesh of document.getRoot().listMeshes()) {
    const parts = mesh
      .listPrimitives()
      .map((primitive) => ({ primitive, ...sizeOf(file, primitive) }))
      .filter(({ triangles }) => triangles > 0);
    contents.set(mesh, { parts, size: parts.reduce((sum, part) => addSize(sum, part), noSize()) });
  }
  const total = noSize();
  const placed = Array.from(nodesWithMeshes(document), (node) => {
    const [copies = 1, ...others] = instancesOf(node).counts;
    if (others.some((count) => count !== copies)) throw badFile(file, "a node's instances differ in their counts.");
    const { parts, size } = contents.get(node.getMesh())!;
    addSize(total, size, copies);
    return { node, copies, parts: copies > 0 ? parts : [] };
  });
  checkMeshSize(file, total.triangles, total.vertices);
  checkLimit(file, total.blends, MOST_BLENDS, 'blends of morphs and joints');

  const mesh: TriangleMesh = {
    vertices: new Float64Array(3 * total.vertices),
    indices: new Uint32Array(3 * total.triangles),
  };
  let [first, written] = [0, 0];
  for (const { node, copies, parts } of placed) {
    for (const { primitive, triangles, vertices } of parts) {
      const indices = primitive.getIndices()?.getArray();
      const mode = primitive.getMode();
      const uvs = primitive.getAttribute('TEXCOORD_0');
      const uv = [0, 0];
      if (uvs) mesh.uvs ??= new Float32Array(6 * total.triangles);
      const given = primitive.getAttribute('COLOR_0');
      if (given && given.getCount() !== vertices) throw badFile(file, 'COLOR_0 and POSITION differ in their counts.');
      const colors = given && encodedColors(given);
      if (colors) mesh.attributes ??= { color: new Float64Array(3 * total.vertices).fill(1) };
      for (let instance = 0; instance < copies; instance++, first += vertices) {
        if (colors) mesh.attributes!.color.set(colors, 3 * first);
        const isMirrored = pose(mesh.vertices.subarray(3 * first, 3 * (first + vertices)), node, primitive, instance);
        for (let triangle = 0; triangle < triangles; triangle++) {
          for (let corner = 0; corner < 3; corner++) {
            // A mirror turns a surface inside out.
            const place = placeOf(mode, triangle, isMirrored ? (3 - corner) % 3 : corner);
            const vertex = indices ? indices[place] : place;
            if (!(Number.isInteger(vertex) && vertex >= 0 && vertex < vertices)) {
              throw badFile(file, `a face uses vertex ${vertex}, but there are only ${vertices}.`);
            }
            uvs?.getElement(vertex, uv);
            // glTF has v down.
            if (uvs) mesh.uvs!.set([uv[0] || 0, 1 - uv[1] || 0], 2 * written);
            mesh.indices[written++] = first + vertex;
          }
        }
      }
    }
  }
  return mesh;
}
