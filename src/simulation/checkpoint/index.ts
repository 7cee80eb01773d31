// What a simulation uses of this folder on demand. Reading a checkpoint is not here, since `restore` acts at the call.
export { adapterFor } from './adapt.ts';
export { saveBodies } from './bodies.ts';
export { decodeChunk, encodeChunk, ticketOf } from './chunk.ts';
export { contentsOf } from './contents.ts';
export { encodeCheckpoint, joinCheckpoint } from './encode.ts';
export { layoutOf } from './layout.ts';
