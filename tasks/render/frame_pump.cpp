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

size_t threadCount() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

struct FrameInFlight {
  int frame = 0;
  std::shared_ptr<Canvas> canvas;
  std::string encoded;
  RunStats stats;
};

/// A blank frame may be written once any frame of its shot is known to show something.
void requireSomePixel(const Shot& shot, std::atomic<bool>& seen, const std::atomic<bool>& stop) {
  Canvas probe;
  for (int frame = 0; frame < shot.frameCount() && !seen && !stop; ++frame)
    if (shot.draw(frame, probe).anyVisible) seen = true;
  if (!seen && !stop) throw shot.explainBlank(probe);
}

}  // namespace

RunStats& RunStats::operator+=(const RunStats& other) {
  drawing += other.drawing;
  frames += other.frames;
  loadMs += other.loadMs;
  framingMs += other.framingMs;
  encodeMs += other.encodeMs;
  writeMs += other.writeMs;
  return *this;
}

FramePump::FramePump(const render::Settings& frame, const std::atomic<bool>& stop)
    : frameBytes_(size_t{4} * frame.width * frame.height * (frame.supersample * frame.supersample + 1)), stop_(stop) {}

size_t FramePump::shotsAtOnce() const { return std::clamp<size_t>(kFrameMemory / frameBytes_, 1, threadCount()); }

std::shared_ptr<Canvas> FramePump::borrowCanvas() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) spare_.push_back(std::make_unique<Canvas>());
  Canvas* canvas = spare_.back().release();
  spare_.pop_back();
  return {canvas, [this](Canvas* returned) {
            const std::scoped_lock again(mutex_);
            spare_.emplace_back(returned);
          }};
}

RunStats FramePump::pump(const Shot& shot, std::span<const int> frames, const FrameConsumer& consumer) {
  using Work = std::shared_ptr<FrameInFlight>;
  std::atomic<bool> seen = false;
  FirstFailure failure;
  RunStats total;
  const auto next = [&](tbb::flow_control& control) {
    if (frames.empty() || stop_ || failure.happened()) return control.stop(), Work();
    return std::make_shared<FrameInFlight>(FrameInFlight{std::exchange(frames, frames.subspan(1)).front()});
  };
  const auto drawAndEncode = [&](FrameInFlight& work) {
    work.canvas = borrowCanvas();
    work.stats.drawing = shot.draw(work.frame, *work.canvas);
    if (work.stats.drawing.anyVisible) seen = true;
    if (!seen) requireSomePixel(shot, seen, stop_);
    const Stopwatch stopwatch;
    work.encoded = consumer.encode(work.frame, *work.canvas);
    work.stats.encodeMs = stopwatch.milliseconds();
  };
  // Isolated, a thread that waits for its frame's tiles cannot begin another frame, which would hold this one up.
  const auto draw = [&](Work work) {
    failure.attempt([&] { tbb::this_task_arena::isolate([&] { drawAndEncode(*work); }); });
    return work;
  };
  const auto write = [&](const Work& work) {
    failure.attempt([&] {
      if (!seen) return;
      const Stopwatch stopwatch;
      consumer.write(work->frame, work->canvas->image, work->encoded);
      work->stats.writeMs = stopwatch.milliseconds();
      work->stats.frames = 1;
      const std::scoped_lock lock(mutex_);
      total += work->stats;
    });
  };
  const size_t affordable = kFrameMemory / (frameBytes_ + shot.triangleCount() * kBytesPerTriangle);
  const size_t wanted = threadCount() + (consumer.writesInOrder && threadCount() > 1 ? 1 : 0);
  using tbb::filter_mode;
  tbb::parallel_pipeline(std::clamp<size_t>(affordable, 1, wanted),
                         tbb::make_filter<void, Work>(filter_mode::serial_in_order, next) &
                             tbb::make_filter<Work, Work>(filter_mode::parallel, draw) &
                             tbb::make_filter<Work, void>(
                                 consumer.writesInOrder ? filter_mode::serial_in_order : filter_mode::parallel, write));
  failure.rethrow();
  return total;
}

}  // namespace meshkiln
