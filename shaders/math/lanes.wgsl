// Windows' older compiler, FXC, refuses a write to a vector or matrix by a variable index. These give a changed copy.

fn with_lane(v: vec3f, lane: u32, value: f32) -> vec3f {
  return select(v, vec3(value), vec3(0, 1, 2) == vec3(lane));
}

fn with_lane_3u(v: vec3u, lane: u32, value: u32) -> vec3u {
  return select(v, vec3(value), vec3(0, 1, 2) == vec3(lane));
}

fn with_lane_4f(v: vec4f, lane: u32, value: f32) -> vec4f {
  return select(v, vec4(value), vec4(0, 1, 2, 3) == vec4(lane));
}

fn with_lane_4i(v: vec4i, lane: u32, value: i32) -> vec4i {
  return select(v, vec4(value), vec4(0, 1, 2, 3) == vec4(lane));
}

fn with_column(m: mat3x3f, column: u32, value: vec3f) -> mat3x3f {
  return mat3x3f(select(m[0], value, column == 0), select(m[1], value, column == 1), select(m[2], value, column == 2));
}

// A column has a cell's low faces, or its high ones. Faces are numbered low and then high, axis by axis.
fn with_face(m: mat2x3f, face: u32, value: f32) -> mat2x3f {
  return mat2x3f(select(m[0], vec3(value), vec3(0, 2, 4) == vec3(face)), select(m[1], vec3(value), vec3(1, 3, 5) == vec3(face)));
}
