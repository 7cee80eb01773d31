// The root layer of a run's stage, as text: every prim, all that does not change, and the list of value clips.
import { linearPalette, paletteOf, type Finish } from '../../../appearance/colors.ts';
import type { Vec3 } from '../../../math/vectors.ts';
import { addedMaterials, comesOrGoes, everMoves } from '../../../scene/events.ts';
import type { ResolvedScene } from '../../../scene/resolved.ts';
import { utf8 } from '../../bytes.ts';
import { materialNames, type Mesh } from '../mesh.ts';
import { printable } from '../table.ts';
import { poseOf, primvarsOf, ROOT, topologyOf, verticesOf } from './clip.ts';
import type { Sample } from './crate.ts';

/** What a stage holds. Materials are indices into the scene's. */
export interface StageContents {
  points: number[];
  /** The points' fields that are primvars, as files name them, each with how many numbers it has. */
  fields: [name: string, components: number][];
  /** The names of the scene's attributes that points and surfaces carry. */
  attributes: string[];
  surfaces: number[];
  /** Only what does not move is taken from a skin's mesh. */
  skins: { material: number; mesh: Mesh }[];
  /** One for each of the scene's, in its own frame. */
  colliders: Mesh[];
  /** Where the root lies, if not at zero. */
  origin?: Vec3;
}

const FINISHES = {
  liquid: ['float inputs:roughness = 0.02', 'float inputs:opacity = 0.3', 'float inputs:ior = 1.33'],
  solid: ['float inputs:roughness = 0.35'],
  grainy: ['float inputs:roughness = 1'],
};
const PER_VERTEX = '(interpolation = "vertex")';
const COLLIDER_COLOR = [0.5, 0.5, 0.5];

function tuples(values: ArrayLike<number>, width: number): string {
  const numbers = Array.from(values, (_, at) => printable(values, at));
  if (width === 1) return numbers.join(', ');
  return Array.from(
    { length: numbers.length / width },
    (_, at) => `(${numbers.slice(width * at, width * (at + 1)).join(', ')})`,
  ).join(', ');
}

/** An attribute with a value for all time. */
function constant({ name, type, values }: Sample): string {
  const numbers = values as Float32Array;
  // Text has the real part first.
  if (type === 'quatf') return `quatf ${name} = ${tuples(Float32Array.of(numbers[3], ...numbers.subarray(0, 3)), 4)}`;
  const text = tuples(numbers, type.includes('3') ? 3 : 1);
  return `${type} ${name} = ${type.endsWith('[]') ? `[${text}]` : text}`;
}

/** An attribute that takes its values from the clips. */
const declared = ({ name, type }: Sample): string => `${type} ${name}`;

/** USD has no vectors of most lengths, so those are plain floats, several to a point. */
function declaredPrimvars(fields: StageContents['fields']): string[] {
  return fields.flatMap(([name, components]) =>
    primvarsOf({ [name]: { values: new Float32Array(), components } }).map((sample) => {
      const size = sample.type === 'float[]' && components > 1 ? `; elementSize = ${components}` : '';
      return `${declared(sample)} (interpolation = "vertex"${size})`;
    }),
  );
}

/** Whether all the particles of a material have a skin. Its points or its surface would poke through that. */
function isSkinned(scene: ResolvedScene, { skins }: StageContents, material: number): boolean {
  const { bodies, emitters, reactions } = scene;
  if (reactions.some(({ becomes }) => becomes === material) || addedMaterials(scene).includes(material)) return false;
  const count = (items: readonly { material: number }[]): number =>
    items.filter((item) => item.material === material).length;
  return count(skins) === count(bodies) + count(emitters);
}

function prim(type: string, name: string, lines: string[], metadata = ''): string[] {
  return [`def ${type} "${name}"${metadata}`, '{', ...lines.map((line) => `    ${line}`), '}'];
}

function meshPrim(corners: number, width: number): [type: string, lines: string[]] {
  if (corners === 3) return ['Mesh', ['uniform token subdivisionScheme = "none"']];
  return ['BasisCurves', ['uniform token type = "linear"', `float[] widths = [${width}] (interpolation = "constant")`]];
}

const colorTuple = (color: number[]): string => tuples(Float32Array.from(color), 3);
const displayColor = (color: number[]): string => `color3f[] primvars:displayColor = [${colorTuple(color)}]`;

function colliderPrims(scene: ResolvedScene, { colliders: meshes, origin }: StageContents): string[] {
  const { colliders, spacing } = scene;
  return colliders.flatMap((collider, at) => {
    const mesh = meshes[at];
    const [type, lines] = meshPrim(meshes[at].corners, spacing);
    return prim(type, mesh.name, [
      ...lines,
      ...[...topologyOf(mesh), ...verticesOf(mesh, spacing)].map(constant),
      // The clips hold the pose of a collider that moves.
      ...poseOf(collider.shape.pose, origin).map(everMoves(scene, collider) ? declared : constant),
      ...(comesOrGoes(scene, collider) ? ['token visibility'] : []),
      'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]',
      displayColor(COLLIDER_COLOR),
      // It would hide all that it holds.
      ...(collider.container && mesh.corners === 3 ? ['uniform token purpose = "guide"'] : []),
    ]);
  });
}

/** With `isColored`, it takes each point's own colour, and `color` only where there is none. */
function materialPrim(name: string, color: number[], finish: Finish, isColored: boolean): string[] {
  const path = `/${ROOT}/Materials/${name}`;
  const reader = prim('Shader', 'Color', [
    'uniform token info:id = "UsdPrimvarReader_float3"',
    'string inputs:varname = "displayColor"',
    `float3 inputs:fallback = ${colorTuple(color)}`,
    'float3 outputs:result',
  ]);
  return prim('Material', name, [
    `token outputs:surface.connect = <${path}/Preview.outputs:surface>`,
    ...prim('Shader', 'Preview', [
      'uniform token info:id = "UsdPreviewSurface"',
      `color3f inputs:diffuseColor = ${colorTuple(color)}`,
      ...(isColored ? [`color3f inputs:diffuseColor.connect = <${path}/Color.outputs:result>`] : []),
      ...FINISHES[finish],
      'token outputs:surface',
    ]),
    ...(isColored ? reader : []),
  ]);
}

/** The prims under the root. */
export function encodePrims(scene: ResolvedScene, contents: StageContents): Uint8Array {
  const { dim, spacing, materials } = scene;
  const names = materialNames(scene);
  const palette = paletteOf(materials);
  const colors = linearPalette(materials).map((entry) => entry.slice(0, 3));
  const used = new Set<number>();
  const carried = scene.attributes.filter(({ name }) => contents.attributes.includes(name));
  const primvars = declaredPrimvars(carried.map(({ name, defaults }) => [name, defaults.length]));
  const isColored = contents.attributes.includes('color');
  const shaded = (type: string, name: string, material: number, lines: string[], carries = true): string[] => {
    used.add(material);
    const look = [
      ...(carries ? primvars : []),
      ...(carries && isColored ? [] : [displayColor(colors[material])]),
      `rel material:binding = </${ROOT}/Materials/${names[material]}>`,
    ];
    return prim(type, name, [...lines, ...look], ' (prepend apiSchemas = ["MaterialBindingAPI"])');
  };
  const [meshType, meshLines] = meshPrim(dim, spacing);
  const visibility = (material: number): string[] =>
    isSkinned(scene, contents, material) ? ['token visibility = "invisible"'] : [];
  const none = new Float32Array();
  const noIndices = new Uint32Array();
  const empty: Mesh = { name: '', corners: dim, indices: noIndices, positions: none, normals: none, velocities: none };
  const topology = topologyOf(empty).map(declared);
  const vertices = verticesOf(empty, 0).map(declared);
  const points = [
    ...vertices.filter((line) => !line.endsWith('normals')),
    'int64[] ids',
    'float[] widths',
    ...declaredPrimvars(contents.fields),
  ];
  const groups = {
    Particles: contents.points.flatMap((material) =>
      shaded('Points', names[material], material, [...points, ...visibility(material)]),
    ),
    Surfaces: contents.surfaces.flatMap((material) =>
      shaded(meshType, names[material], material, [...meshLines, ...topology, ...vertices, ...visibility(material)]),
    ),
    Skins: contents.skins.flatMap(({ material, mesh }) => {
      const uvs = mesh.uvs ? [`texCoord2f[] primvars:st = [${tuples(mesh.uvs, 2)}] ${PER_VERTEX}`] : [];
      return shaded(
        meshType,
        mesh.name,
        material,
        [...meshLines, ...topologyOf(mesh).map(constant), ...vertices, ...uvs],
        false,
      );
    }),
    Colliders: colliderPrims(scene, contents),
  };
  const looks = [...used].flatMap((at) => materialPrim(names[at], colors[at], palette[at].finish, isColored));
  const scopes = Object.entries({ ...groups, Materials: looks }).filter(([, lines]) => lines.length > 0);
  const place = contents.origin
    ? [
        `double3 xformOp:translate = ${tuples(contents.origin, 3)}`,
        'uniform token[] xformOpOrder = ["xformOp:translate"]',
      ]
    : [];
  const lines = [...place, ...scopes.flatMap(([name, lines]) => prim('Scope', name, lines))];
  return utf8(lines.map((line) => `    ${line}\n`).join(''));
}

/** `clips` are in order, and there is at least one. A time code is a frame's number. */
export function encodeStage(
  prims: Uint8Array,
  { fps, up }: Pick<ResolvedScene, 'fps' | 'up'>,
  clips: { frame: number; file: string }[],
): Uint8Array[] {
  const list = (item: (clip: (typeof clips)[number], at: number) => string): string =>
    `[${clips.map(item).join(', ')}]`;
  // Every clip has the same attributes, so any one serves as the manifest, which saves opening them all.
  const head = `#usda 1.0
(
    defaultPrim = "${ROOT}"
    upAxis = "${up.toUpperCase()}"
    metersPerUnit = 1
    framesPerSecond = ${fps}
    timeCodesPerSecond = ${fps}
    startTimeCode = ${clips[0].frame}
    endTimeCode = ${clips.at(-1)!.frame}
)

def Xform "${ROOT}" (
    kind = "component"
    clips = {
        dictionary default = {
            string primPath = "/${ROOT}"
            asset manifestAssetPath = @./${clips[0].file}@
            asset[] assetPaths = ${list(({ file }) => `@./${file}@`)}
            double2[] active = ${list(({ frame }, at) => `(${frame}, ${at})`)}
            double2[] times = ${list(({ frame }) => `(${frame}, ${frame})`)}
        }
    }
)
{
`;
  return [utf8(head), prims, utf8('}\n')];
}
