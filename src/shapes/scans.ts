// What it takes to fill a scan or a survey: a cloud of points, the attributes of a mesh's vertices, and a layer.
export { enclosedBy } from './cloud/enclosed.ts';
export { nearestOnFaces } from './cloud/nearest-face.ts';
export { layerGeometry } from './layer-geometry.ts';
