// The triangles of a glTF file's default scene, at rest or in an animation. glTF Transform unpacks them.
import { Logger, WebIO, type Document, type JSONDocument } from '@gltf-transform/core';
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { badFile, parsing, type InputFile } from '../input.ts';
import { roughOrExact } from '../precision.ts';
import { quoted } from '../text.ts';
import { checkFrames, type MeshContext, type TriangleMesh } from '../triangles.ts';
import { chooseAnimation, playerOf } from './animation.ts';
import { assemble } from './assemble.ts';
import { bufferReader, openContainer } from './container.ts';
import { exactPose, roughPose } from './pose.ts';
import { DRACO, INSTANCING, MESHOPT, NEWER_MESHOPT, Source } from './schema.ts';
import { Storage } from './storage.ts';
import { trim } from './trim.ts';

const UNDERSTOOD = [DRACO, INSTANCING, MESHOPT, NEWER_MESHOPT, 'KHR_mesh_quantization', 'KHR_accessor_float64'];
/** Extensions that change only how a model looks. */
const COSMETIC = /_(materials?|textures?|lights|techniques?)_/;

async function unpack(trimmed: JSONDocument): Promise<Document> {
  // `readJSON` takes its buffers as given, and fetches nothing.
  const io = new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression]);
  const used = trimmed.json.extensionsUsed!;
  if (used.includes(DRACO)) {
    // A decoder for each file, since its memory never shrinks.
    const { default: draco } = await import('draco3dgltf');
    io.registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule() });
  }
  if (used.includes(MESHOPT)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }
  return io.readJSON(trimmed);
}

/** A whole number of frames fits the animation. In a loop the last is the first again, and is left out. */
function animated(
  file: InputFile,
  document: Document,
  { fps, loop }: NonNullable<MeshContext['animation']>,
): TriangleMesh {
  const { duration, seek } = playerOf(file, document);
  if (duration === 0) throw badFile(file, 'its animation has no length. Remove "animation".');
  const steps = Math.max(Math.round(duration * fps), 2);
  const meshAt = (step: number): TriangleMesh => {
    seek((step * duration) / steps);
    return assemble(file, document, exactPose(file, document));
  };
  const first = meshAt(0);
  checkFrames(file, steps, first.vertices.length / 3);
  const frames = Array.from({ length: loop ? steps - 1 : steps }, (_, at) => meshAt(at + 1).vertices);
  return { ...first, frames, fps: steps / duration };
}

export function readGltf(file: InputFile, context: MeshContext): Promise<TriangleMesh> {
  return parsing(file, 'glTF', async () => {
    const container = openContainer(file);
    const source = new Source(file, container.json);
    const { animations, extensionsRequired } = source.root;
    for (const name of new Set(extensionsRequired)) {
      if (UNDERSTOOD.includes(name) || COSMETIC.test(name)) continue;
      context.warn(`it requires the extension ${quoted(name)}, which is ignored.`);
    }
    const storage = new Storage(source, bufferReader(file, container, context));
    const also = context.forSkin ? 'TEXCOORD_0' : context.widths?.color ? 'COLOR_0' : undefined;
    const { animation } = context;
    const document = await unpack(
      await trim(source, storage, also, animation && chooseAnimation(source, animation.name)),
    );
    if (animation) return animated(file, document, animation);
    const [rough, exact] = [roughPose, exactPose].map((pose) => assemble(file, document, pose(file, document)));
    if (animations.length > 0)
      context.warn(
        'its animation is dropped, so the mesh keeps its rest pose. A collider plays it with "animation": true.',
      );
    return roughOrExact(rough, exact, context.scale);
  });
}
