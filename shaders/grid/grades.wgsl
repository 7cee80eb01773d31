import constants::TILE_PARTICLES;

// Tiles are listed by grade: by the most particles that their block has of one material. The fullest come first, so
// that a dispatch does not end by waiting for one.
const GRADES = 5u;
// From this grade on tiles are light, and several share a workgroup.
const FIRST_LIGHT_GRADE = 2u;
const MOST_IN_LIGHT_TILE = 64u;

// The most particles in a tile of any grade but the first.
fn most_in_grade(grade: u32) -> u32 {
  return select((MOST_IN_LIGHT_TILE << FIRST_LIGHT_GRADE) >> grade, 256u, grade < FIRST_LIGHT_GRADE);
}

fn grade_of(particles: u32) -> u32 {
  var grade = 0u;
  for (var next = 1u; next < GRADES; next++) {
    grade += u32(particles <= most_in_grade(next));
  }
  return grade;
}

// How many tiles share out the particles of one material in one block.
fn tiles_for(particles: u32) -> u32 {
  return (particles + TILE_PARTICLES - 1) / TILE_PARTICLES;
}
