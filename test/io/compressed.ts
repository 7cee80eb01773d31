// The cube as the encoders of Draco and meshopt write it.
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { CORNERS, TRIANGLES } from './meshes.ts';

export async function compressedCube(method: 'edgebreaker' | 'sequential' | 'meshopt') {
  const document = new Document();
  const buffer = document.createBuffer();
  const primitive = document
    .createPrimitive()
    .setAttribute(
      'POSITION',
      document.createAccessor('', buffer).setType('VEC3').setArray(Float32Array.from(CORNERS.flat())),
    )
    .setIndices(document.createAccessor('', buffer).setArray(Uint16Array.from(TRIANGLES.flat())));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  if (method === 'meshopt') document.createExtension(EXTMeshoptCompression).setRequired(true);
  else {
    const { EDGEBREAKER, SEQUENTIAL } = KHRDracoMeshCompression.EncoderMethod;
    const options = { method: method === 'sequential' ? SEQUENTIAL : EDGEBREAKER };
    document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions(options);
  }
  await MeshoptEncoder.ready;
  const io = new NodeIO()
    .registerExtensions([EXTMeshoptCompression, KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });
  return Buffer.from(await io.writeBinary(document));
}
