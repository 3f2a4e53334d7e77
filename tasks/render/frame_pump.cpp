#include "tasks/render/frame_pump.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/system/first_failure.hpp"
#include "base/system/stopwatch.hpp"

namespace meshkiln {
namespace {

/// For the frames in flight. Past it, threads share fewer frames by their tiles and strips.
constexpr size_t kFrameMemory = size_t{1} << 30;
constexpr size_t kBytesPerTriangle = 64;
constexpr size_t kBytesPerPassPixel = 32;  // Three floats as drawn, as developed and as encoded, or nearly.

size_t threadCount() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

struct FrameInFlight {
  int picture = 0;
  std::shared_ptr<PassCanvas> canvas;
  RunStats stats;
};

/// A blank picture may be written once any picture of its variant is known to show something.
void requireSomePixel(const PumpJob& job, std::atomic<bool>& seen, const std::atomic<bool>& stop) {
  if (job.shots.showAnything([&] { return seen || stop; })) seen = true;
  if (!seen && !stop) throw job.shots.shots.front().explainBlank();
}

}  // namespace

RunStats& RunStats::operator+=(const RunStats& other) {
  drawing += other.drawing;
  frames += other.frames;
  mostFragments = std::max(mostFragments, other.mostFragments);
  loadMs += other.loadMs;
  framingMs += other.framingMs;
  encodeMs += other.encodeMs;
  writeMs += other.writeMs;
  return *this;
}

FramePump::FramePump(const render::Settings& frame, size_t passes, const std::atomic<bool>& stop)
    : frameBytes_((size_t{4} * (frame.supersample * frame.supersample + 1) + kBytesPerPassPixel * (passes - 1)) *
                  frame.width * frame.height),
      stop_(stop) {}

size_t FramePump::jobsAtOnce() const { return std::clamp<size_t>(kFrameMemory / frameBytes_, 1, threadCount()); }

std::shared_ptr<PassCanvas> FramePump::borrowCanvas() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) spare_.push_back(std::make_unique<PassCanvas>());
  PassCanvas* canvas = spare_.back().release();
  spare_.pop_back();
  return {canvas, [this](PassCanvas* returned) {
            const std::scoped_lock again(mutex_);
            spare_.emplace_back(returned);
          }};
}

RunStats FramePump::pump(const PumpJob& job) {
  using Work = std::shared_ptr<FrameInFlight>;
  std::atomic<bool> seen = false;
  FirstFailure failure;
  RunStats total;
  size_t begun = 0;

  const auto next = [&](tbb::flow_control& control) {
    if (begun < job.pictures.size() && !stop_ && !failure.happened())
      return std::make_shared<FrameInFlight>(FrameInFlight{job.pictures[begun++]});
    control.stop();
    return Work();
  };
  const auto drawAndEncode = [&](FrameInFlight& work) {
    const PictureKey key = job.set.keyOf(work.picture);
    work.canvas = borrowCanvas();
    work.stats.drawing = work.canvas->draw(job.shots.of(key), key.frame, job.set.frame(), job.forms);
    work.stats.mostFragments = work.stats.drawing.fragments;
    if (work.stats.drawing.anyVisible) seen = true;
    if (!seen) requireSomePixel(job, seen, stop_);
    if (!seen) return;
    const Stopwatch stopwatch;
    job.encode(work.picture, *work.canvas);
    work.stats.encodeMs = stopwatch.milliseconds();
    work.stats.frames = 1;
  };
  // Isolated, a thread that waits for its frame's tiles cannot begin another frame, which would hold this one up.
  const auto draw = [&](Work work) {
    failure.attempt([&] { tbb::this_task_arena::isolate([&] { drawAndEncode(*work); }); });
    return work;
  };
  const auto write = [&](const Work& work) {
    failure.attempt([&] {
      if (work->stats.frames == 0) return;
      const Stopwatch stopwatch;
      tbb::this_task_arena::isolate([&] { job.write(work->picture, *work->canvas); });
      work->stats.writeMs = stopwatch.milliseconds();
      const std::scoped_lock lock(mutex_);
      total += work->stats;
    });
  };

  const size_t affordable = kFrameMemory / (frameBytes_ + job.triangles * kBytesPerTriangle);
  const size_t wanted = threadCount() + (job.writesInOrder && threadCount() > 1 ? 1 : 0);
  using tbb::filter_mode;
  tbb::parallel_pipeline(std::clamp<size_t>(affordable, 1, wanted),
                         tbb::make_filter<void, Work>(filter_mode::serial_in_order, next) &
                             tbb::make_filter<Work, Work>(filter_mode::parallel, draw) &
                             tbb::make_filter<Work, void>(
                                 job.writesInOrder ? filter_mode::serial_in_order : filter_mode::parallel, write));
  failure.rethrow();
  return total;
}

}  // namespace meshkiln
