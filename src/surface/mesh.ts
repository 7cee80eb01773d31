/** A closed mesh in world metres, or from `sim.origin` if it is relative. Vectors have as many numbers each as the scene has dimensions. */
export interface SurfaceData {
  positions: Float32Array<ArrayBuffer>;
  /** Of unit length, and outward. */
  normals: Float32Array<ArrayBuffer>;
  /** In m/s. */
  velocities: Float32Array<ArrayBuffer>;
  /** One for each vertex: an index into the scene's `materials`. */
  materials: Uint32Array<ArrayBuffer>;
  /** The scene's, by name, with as many numbers to a vertex as the attribute has. */
  attributes: Record<string, Float32Array<ArrayBuffer>>;
  /** Triangles, anticlockwise from outside. In 2D, segments with the material on their left. */
  indices: Uint32Array<ArrayBuffer>;
}

/** Of the last mesh that was built. */
export interface SurfaceStats {
  vertices: number;
  indices: number;
  /** Builds so far that found a buffer full, and so left the mesh before them in place. */
  full: number;
  /** Particles that were too far from the scene's origin to be meshed at this resolution. */
  outOfReach: number;
}

export interface Built extends Pick<SurfaceStats, 'outOfReach'> {
  mesh: SurfaceData;
}
