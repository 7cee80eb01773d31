import constants::TILE_THREADS;
import package::solver::advance::{Entry, advance, entry_at};
import package::solver::bindings::tiles;
import package::solver::deposit::{Deposit, flush_sums, peak_of, scatter_alone};
import package::solver::jobs::{Job, MOST_SEATS, Seat, job_at, take_seat};
import package::solver::ledger::{flush_ledger, free_slots};
import package::solver::nodes::{fetch_nodes, keep_nodes};
import package::solver::pack::scatter_pack;
import package::solver::partition::partition_tile;
import package::solver::scale::{
  Scale, clear_report, foresee_range, foreseen_scale, forget_range, note_peak, note_scale, report_peak, reported_scale,
  sibling_range
};

// Four kernels, by two switches:
//   load     neither    moves the particles from home into block order, and measures what they will scatter
//   scatter  SCATTERS   particles to grid
//   fused    both       grid to particles, a substep, and particles to grid again
//   gather   GATHERS    grid to particles, a substep, and home
// READS_HOME and WRITES_HOME mark the first and the last.

// Gives the thread's first particle.
fn begin_job(job: Job, seat: Seat, thread: u32) -> Entry {
  @if(READS_HOME) { partition_tile(job, seat); }
  var entry: Entry;
  if job.packed {
    entry = entry_at(seat, seat.index);
  } else {
    // Every read that can start now does, so that they all wait for memory together.
    @if(GATHERS) let fetched = fetch_nodes(job.first, thread);
    entry = entry_at(seat, seat.index);
    @if(SCATTERS) let range = sibling_range(job.first, thread);
    @if(GATHERS) { keep_nodes(fetched, thread); }
    @if(SCATTERS) { foresee_range(job.first, thread, range); }
  }
  @if(!WRITES_HOME)
  if thread < MOST_SEATS {
    clear_report(thread);
  }
  @if(SCATTERS) { free_slots(thread); }
  return entry;
}

fn advance_job(job: Job, seat: Seat, thread: u32, first_entry: Entry) {
  var entry = first_entry;
  var scale = Scale();
  @if(SCATTERS)
  if !job.packed {
    scale = foreseen_scale(job.first);
  }
  // A pack takes one round.
  for (var done = 0u; done < tiles.items[job.first].count; done += TILE_THREADS) {
    let index = done + seat.index;
    // With no initial value, Dawn would clear it only once and not in each round.
    var deposit = Deposit();
    if index < seat.count {
      deposit = advance(seat.tile, job.packed, index, entry);
    }
    entry = entry_at(seat, index + TILE_THREADS);
    if job.packed {
      @if(SCATTERS) { scatter_pack(job, seat, thread, deposit); }
    } else if deposit.live {
      @if(SCATTERS) { scatter_alone(deposit, scale); }
      @if(READS_HOME) { report_peak(0, peak_of(deposit, vec3f(0))); }
    }
  }
}

@if(!WRITES_HOME)
fn end_job(job: Job, thread: u32) {
  @if(SCATTERS) {
    flush_ledger(thread);
    flush_sums(job.first + job.tiles - 1, job.tiles - 1, thread);
  }
  // The last threads have the least to flush.
  let seat = TILE_THREADS - 1 - thread;
  if seat >= job.tiles {
    return;
  }
  if job.packed {
    @if(SCATTERS) { note_scale(job.first + seat, seat, reported_scale(seat)); }
  } else {
    @if(READS_HOME || GATHERS) { note_peak(job.first); }
    @if(SCATTERS) {
      note_scale(job.first, 0, foreseen_scale(job.first));
      forget_range();
    }
  }
}

@compute @workgroup_size(TILE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var index = group.x; ; index += groups.x) {
    let job = job_at(index);
    if job.tiles == 0 {
      break;
    }
    let seat = take_seat(job, thread);
    let entry = begin_job(job, seat, thread);
    workgroupBarrier();
    advance_job(job, seat, thread, entry);
    workgroupBarrier();
    @if(!WRITES_HOME) {
      end_job(job, thread);
      workgroupBarrier();
    }
  }
}
