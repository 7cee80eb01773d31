// The cases of marching cubes and marching squares, which the host works out.
import constants::DIM;

// For each set of inside corners: how many edges its triangles or segments join, and then those, in a byte each.
@group(0) @binding(7) var<uniform> cases: array<vec4u, 256>;

fn case_byte(corners: u32, at: u32) -> u32 {
  return extractBits(cases[corners][at / 4], 8 * (at % 4), 8);
}

// A bit for each axis along which the edge from a voxel's first corner has a vertex.
fn crossings(corners: u32) -> u32 {
  let differs = (vec3u(corners) ^ (vec3u(corners) >> vec3u(1, 2, 4))) & vec3u(1, 1, DIM - 2);
  return dot(differs, vec3u(1, 2, 4));
}

// Of a voxel: its inside corners, and the vertices and the triangles or segments that come before its own in the block.
fn pack_voxel(corners: u32, vertices: u32, faces: u32) -> u32 {
  return corners | (vertices << 8) | (faces << 20);
}

fn unpack_voxel(word: u32) -> vec3u {
  return (vec3u(word) >> vec3u(0, 8, 20)) & vec3u(0xff, 0xfff, 0xfff);
}
