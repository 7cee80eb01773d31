// Cuts a glTF file down to the triangles of its default scene and what poses them. The library unpacks all it is given.
import { Primitive, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { badFile } from '../input.ts';
import { trimAnimation } from './animation.ts';
import { hierarchyOf } from './hierarchy.ts';
import { DRACO, INSTANCING, MESHOPT, type Item, type Source } from './schema.ts';
import type { Storage } from './storage.ts';

type Attributes = Record<string, number>;

const INSTANCE_TYPES = { TRANSLATION: 'VEC3', ROTATION: 'VEC4', SCALE: 'VEC3' } as const;

/** What the nodes that show a mesh do with it. */
interface Use {
  skinned: boolean;
  morphed: boolean;
  /** An attribute of the vertices to keep beside their positions. */
  also?: 'TEXCOORD_0' | 'COLOR_0';
}

async function trimPrimitive(
  source: Source,
  storage: Storage,
  { attributes, indices, mode, targets, extensions }: Item<'meshes'>['primitives'][number],
  { skinned, morphed, also }: Use,
): Promise<GLTF.IMeshPrimitive> {
  const draco = extensions?.[DRACO];
  const kept: Attributes = {};
  const packed: Attributes = {};
  for (const [name, index] of Object.entries(attributes)) {
    const isJoint = skinned && /^(JOINTS|WEIGHTS)_\d+$/.test(name);
    if (!isJoint && name !== 'POSITION' && name !== also) continue;
    const hasAlpha = name === 'COLOR_0' && source.item('accessors', index).type === 'VEC4';
    const type = isJoint || hasAlpha ? 'VEC4' : name === 'TEXCOORD_0' ? 'VEC2' : 'VEC3';
    if (draco && name in draco.attributes) packed[name] = draco.attributes[name];
    kept[name] = name in packed ? storage.dracoAccessor(type, index) : await storage.accessor(index, type);
  }
  const { bufferView, sparse } = storage.accessors[kept.POSITION];
  if (bufferView === undefined && !sparse && !('POSITION' in packed)) {
    throw badFile(source.file, `accessors[${attributes.POSITION}] has no data. Is it compressed in some other way?`);
  }

  const primitive: GLTF.IMeshPrimitive = { attributes: kept, mode, targets: [] };
  for (const { POSITION } of morphed ? targets : []) {
    primitive.targets!.push(POSITION === undefined ? {} : { POSITION: await storage.accessor(POSITION, 'VEC3') });
  }
  if (!draco)
    return { ...primitive, indices: indices === undefined ? undefined : await storage.accessor(indices, 'SCALAR') };
  // Draco always unpacks to a list of triangles.
  return {
    ...primitive,
    mode: Primitive.Mode.TRIANGLES,
    indices: storage.dracoAccessor('SCALAR'),
    extensions: { [DRACO]: { bufferView: await storage.dracoView(draco.bufferView), attributes: packed } },
  };
}

async function trimMesh(source: Source, storage: Storage, index: number, use: Use): Promise<GLTF.IMesh> {
  const { weights, primitives } = source.item('meshes', index);
  const morphed = use.morphed || (weights?.some(Boolean) ?? false);
  const mesh: GLTF.IMesh = { weights, primitives: [] };
  for (const primitive of primitives) {
    // The modes before TRIANGLES are points and lines.
    if (primitive.mode < Primitive.Mode.TRIANGLES || !('POSITION' in primitive.attributes)) continue;
    mesh.primitives.push(await trimPrimitive(source, storage, primitive, { ...use, morphed }));
  }
  return mesh;
}

async function trimSkin(source: Source, storage: Storage, index: number): Promise<GLTF.ISkin> {
  const { joints, inverseBindMatrices: inverses } = source.item('skins', index);
  const missing = joints.find((joint) => joint >= source.count('nodes'));
  if (missing !== undefined) throw badFile(source.file, `skins[${index}] uses nodes[${missing}], which is missing.`);
  const inverseBindMatrices = inverses === undefined ? undefined : await storage.accessor(inverses, 'MAT4');
  // The library keeps its joints in a set, which would renumber them if one came twice.
  return { joints: [], inverseBindMatrices, extras: { joints } };
}

async function trimInstances(storage: Storage, given: Attributes): Promise<Attributes> {
  const attributes: Attributes = {};
  for (const [name, type] of Object.entries(INSTANCE_TYPES)) {
    if (name in given) attributes[name] = await storage.accessor(given[name], type);
  }
  return attributes;
}

/** Nodes keep their numbers. A node's `matrix` and a skin's `joints` go to their `extras`. */
export async function trim(
  source: Source,
  storage: Storage,
  also?: Use['also'],
  animation?: Item<'animations'>,
): Promise<JSONDocument> {
  const morphing = new Set(animation?.channels.flatMap(({ target }) => (target.path === 'weights' ? target.node : [])));
  const { nodes: given, roots, shown } = hierarchyOf(source);
  const uses = new Map<number, Use & { number: number }>();
  const skinNumbers = new Map<number, number>();
  const nodes: GLTF.INode[] = [];
  for (const [index, { mesh, skin, extensions, matrix, ...rest }] of given.entries()) {
    // The library would split a matrix into translation, rotation and scale, and lose any shear.
    const node: GLTF.INode = { ...rest, extras: { matrix } };
    nodes.push(node);
    if (mesh === undefined || !shown.has(index)) continue;
    const use = uses.get(mesh) ?? { number: uses.size, skinned: false, morphed: false, also };
    uses.set(mesh, use);
    node.mesh = use.number;
    use.morphed ||= morphing.has(index) || (rest.weights?.some(Boolean) ?? false);
    const instances = extensions?.[INSTANCING];
    if (instances)
      node.extensions = { [INSTANCING]: { attributes: await trimInstances(storage, instances.attributes) } };
    else if (skin !== undefined) {
      use.skinned = true;
      node.skin = skinNumbers.get(skin) ?? skinNumbers.size;
      skinNumbers.set(skin, node.skin);
    }
  }
  const [meshes, skins]: [GLTF.IMesh[], GLTF.ISkin[]] = [[], []];
  for (const [index, use] of uses) meshes.push(await trimMesh(source, storage, index, use));
  for (const index of skinNumbers.keys()) skins.push(await trimSkin(source, storage, index));
  const animations = animation ? [await trimAnimation(source, storage, animation)] : [];
  storage.checkGrowth();

  const { accessors, bufferViews, buffers, resources } = storage;
  const extensionsUsed = [INSTANCING];
  if (meshes.some(({ primitives }) => primitives.some(({ extensions }) => extensions))) extensionsUsed.push(DRACO);
  if (bufferViews.some(({ extensions }) => extensions)) extensionsUsed.push(MESHOPT);
  const contents = { scenes: [{ nodes: roots }], nodes, meshes, skins, animations, accessors, bufferViews, buffers };
  return { json: { asset: { version: '2.0' }, extensionsUsed, ...contents }, resources };
}
