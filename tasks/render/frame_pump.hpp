// Draws and encodes many pictures at once, under a bound on memory.
#pragma once

#include <atomic>
#include <mutex>

#include "tasks/render/pass_canvas.hpp"

namespace meshkiln {

/// Milliseconds are summed over threads.
struct RunStats {
  render::FrameStats drawing;
  size_t frames = 0;
  size_t mostFragments = 0;  ///< Of any one picture.
  double loadMs = 0, framingMs = 0, encodeMs = 0, writeMs = 0;

  RunStats& operator+=(const RunStats& other);
};

/// The pictures of one variant, and what is to become of them.
struct PumpJob {
  const PictureSet& set;
  const VariantShots& shots;
  std::span<const PassForm> forms;
  std::span<const int> pictures;  ///< Ascending, and at least one.
  size_t triangles = 0;           ///< In a picture.
  /// From any thread, in any order.
  std::function<void(int picture, PassCanvas&canvas)> encode, write;
  bool writesInOrder = false;
};

class FramePump {
 public:
  /// Once `stop` is set, no more pictures are begun.
  FramePump(const render::Settings& frame, size_t passes, const std::atomic<bool>& stop);

  /// How many jobs may run at once.
  size_t jobsAtOnce() const;

  /// Throws Shot::explainBlank(), before anything is written, if no picture of the variant covers a pixel.
  RunStats pump(const PumpJob& job);

 private:
  std::shared_ptr<PassCanvas> borrowCanvas();

  size_t frameBytes_;
  const std::atomic<bool>& stop_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PassCanvas>> spare_;
};

}  // namespace meshkiln
