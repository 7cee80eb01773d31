import constants::TILE_THREADS;
import package::mpm::bindings::{frame, tiles, totals, world};
import package::mpm::colliders::impulses::{flush_impulses, free_slots};
import package::mpm::g2p2g::{Entry, entry_at, g2p2g};
import package::mpm::p2g::Contribution;
import package::mpm::sleep::carry::carry_back;
import package::mpm::tiles::accumulate::{flush_sums, p2g_single, peak_of};
import package::mpm::tiles::batch::p2g_batch;
import package::mpm::tiles::node_cache::{cache_nodes, fetch_nodes};
import package::mpm::tiles::partition::partition_tile;
import package::mpm::tiles::scale::{
  Scale, clear_report, measured_scale, predict_range, predicted_scale, report_peak, reset_range, sibling_range,
  write_peak, write_scale
};
import package::mpm::tiles::work_items::{Lane, MAX_BATCH_TILES, WorkItem, lane_of, work_item_at};

// Runs `g2p2g` over the tiles. Two switches make four kernels of it:
//   reorder  neither  copies the particles into block order, and measures what they will give the grid
//   p2g      P2G
//   g2p2g    both
//   g2p      G2P      and writes the particles back
// READS_PARTICLES and WRITES_PARTICLES mark the first and the last. The others work on the binned particles.

// Gives the thread's first particle.
fn begin_work(work: WorkItem, lane: Lane, thread: u32) -> Entry {
  @if(READS_PARTICLES) { partition_tile(work, lane); }
  var entry: Entry;
  if work.batched {
    entry = entry_at(lane, lane.index);
  } else {
    // Every read that can start now does, so that they all wait for memory together.
    @if(G2P) let fetched = fetch_nodes(work.first, thread);
    entry = entry_at(lane, lane.index);
    @if(P2G) let range = sibling_range(work.first, thread);
    @if(G2P) { cache_nodes(fetched, thread); }
    @if(P2G) { predict_range(work.first, thread, range); }
  }
  @if(!WRITES_PARTICLES)
  if thread < MAX_BATCH_TILES {
    clear_report(thread);
  }
  @if(P2G) { free_slots(thread); }
  return entry;
}

fn do_work(work: WorkItem, lane: Lane, thread: u32, first_entry: Entry) {
  var entry = first_entry;
  var scale = Scale();
  @if(P2G)
  if !work.batched {
    scale = predicted_scale(work.first);
  }
  // A batch takes one round.
  for (var done = 0u; done < tiles.items[work.first].count; done += TILE_THREADS) {
    let index = done + lane.index;
    // With no initial value, Dawn would clear it only once and not in each round.
    var contribution = Contribution();
    if index < lane.count {
      contribution = g2p2g(lane.tile, work.batched, index, entry);
    }
    entry = entry_at(lane, index + TILE_THREADS);
    if work.batched {
      @if(P2G) { p2g_batch(work, lane, thread, contribution); }
    } else if contribution.live {
      @if(P2G) { p2g_single(contribution, scale); }
      @if(READS_PARTICLES) { report_peak(0, peak_of(contribution, vec3f(0))); }
    }
  }
}

@if(!WRITES_PARTICLES)
fn end_work(work: WorkItem, thread: u32) {
  @if(P2G) {
    flush_impulses(thread);
    flush_sums(work.first + work.tiles - 1, work.tiles - 1, thread);
  }
  // The last threads have the least to flush.
  let lane = TILE_THREADS - 1 - thread;
  if lane >= work.tiles {
    return;
  }
  if work.batched {
    @if(P2G) { write_scale(work.first + lane, lane, measured_scale(lane)); }
  } else {
    @if(READS_PARTICLES || G2P) { write_peak(work.first); }
    @if(P2G) {
      write_scale(work.first, 0, predicted_scale(work.first));
      reset_range();
    }
  }
}

@compute @workgroup_size(TILE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(P2G)
  if frame.covering != 0 {
    let spare = world.clock.interval_substeps >= world.clock.interval_length;
    if group.x == 0 && thread == 0 {
      totals.counters.spare = u32(spare);
    }
    if spare {
      return;
    }
  }
  @if(SLEEP && WRITES_PARTICLES) { carry_back(group.x, groups.x, thread, TILE_THREADS); }
  for (var index = group.x; ; index += groups.x) {
    let work = work_item_at(index);
    if work.tiles == 0 {
      break;
    }
    let lane = lane_of(work, thread);
    let entry = begin_work(work, lane, thread);
    workgroupBarrier();
    do_work(work, lane, thread, entry);
    workgroupBarrier();
    @if(!WRITES_PARTICLES) {
      end_work(work, thread);
      workgroupBarrier();
    }
  }
}
