import * as THREE from 'three';

export interface Soup {
  vertices: number[];
  indices: number[];
}

export function soupOf(geometry: THREE.BufferGeometry, at = [0, 0, 0]): Soup {
  const vertices = Array.from(geometry.attributes.position.array, (value, word) => value + at[word % 3]);
  return { vertices, indices: Array.from(geometry.index?.array ?? Array(vertices.length / 3).keys()) };
}

export const cube = (side: number, at?: number[]) => soupOf(new THREE.BoxGeometry(side, side, side, 3, 3, 3), at);
export const globe = (radius: number, at?: number[]) => soupOf(new THREE.SphereGeometry(radius, 48, 24), at);
export const torus = (radius: number, tube: number) => soupOf(new THREE.TorusGeometry(radius, tube, 24, 48));

export function join(...soups: Soup[]): Soup {
  let before = 0;
  return {
    vertices: soups.flatMap(({ vertices }) => vertices),
    indices: soups.flatMap(({ vertices, indices }) => {
      const offset = (before += vertices.length / 3) - vertices.length / 3;
      return indices.map((index) => index + offset);
    }),
  };
}

type FaceTest = (center: number[], face: number) => boolean;

function mapFaces({ vertices, indices }: Soup, chosen: FaceTest, change: (corners: number[]) => number[]): Soup {
  const faces = Array.from({ length: indices.length / 3 }, (_, face) => {
    const corners = indices.slice(3 * face, 3 * face + 3);
    const center = [0, 1, 2].map((axis) => corners.reduce((sum, at) => sum + vertices[3 * at + axis] / 3, 0));
    return chosen(center, face) ? change(corners) : corners;
  });
  return { vertices, indices: faces.flat() };
}

export const flipped = (soup: Soup, chosen: FaceTest = () => true) => mapFaces(soup, chosen, (face) => face.reverse());
export const without = (soup: Soup, chosen: FaceTest) => mapFaces(soup, chosen, () => []);

/** Each triangle on its own vertices, shrunk about its centre by `gap` of its size. */
export function exploded({ vertices, indices }: Soup, gap: number): Soup {
  const shrunk = indices.flatMap((vertex, corner) =>
    [0, 1, 2].map((axis) => {
      const face = indices.slice(corner - (corner % 3), corner - (corner % 3) + 3);
      const center = face.reduce((sum, at) => sum + vertices[3 * at + axis] / 3, 0);
      return center + (1 - gap) * (vertices[3 * vertex + axis] - center);
    }),
  );
  return { vertices: shrunk, indices: [...indices.keys()] };
}

export const mesh = (soup: Soup, changes = {}) => ({ type: 'mesh' as const, ...soup, ...changes });
