import constants::TILE_THREADS;
import package::grid::grades::{FIRST_LIGHT_GRADE, GRADES, most_in_grade};
import package::solver::bindings::tiles;

// All that workgroup memory has room for.
const MOST_SEATS = 12u;

// What a workgroup does at one time: one tile, or a pack of light tiles with a thread for each particle.
struct Job {
  first: u32,
  // None past the last job.
  tiles: u32,
  packed: bool,
  // Threads to a tile, as a power of two.
  width_bits: u32,
}

// A thread's place in a job.
struct Seat {
  // Which of the job's tiles it works on, and which tile that is in the list.
  number: u32,
  tile: u32,
  // Its first particle in that tile, and how many the tile has. A spare thread finds none.
  index: u32,
  count: u32,
}

fn grade_end(grade: u32) -> u32 {
  // A run that is halted has its count cleared.
  return min(tiles.head.grade_ends[grade], tiles.head.count);
}

fn job_at(index: u32) -> Job {
  var first = grade_end(FIRST_LIGHT_GRADE - 1);
  if index < first {
    return Job(index, 1, false, 31);
  }
  var job: Job;
  var first_job = first;
  for (var grade = FIRST_LIGHT_GRADE; grade < GRADES; grade++) {
    let seats = min(TILE_THREADS / most_in_grade(grade), MOST_SEATS);
    let end = grade_end(grade);
    if index >= first_job {
      let tile = min(first + (index - first_job) * seats, end);
      job = Job(tile, min(seats, end - tile), true, firstTrailingBit(most_in_grade(grade)));
    }
    first_job += (end - first + seats - 1) / seats;
    first = end;
  }
  return job;
}

fn take_seat(job: Job, thread: u32) -> Seat {
  let number = min(thread >> job.width_bits, job.tiles - 1);
  let tile = job.first + number;
  return Seat(number, tile, thread - (number << job.width_bits), tiles.items[tile].count);
}
