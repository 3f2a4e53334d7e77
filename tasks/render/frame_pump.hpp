// Draws and encodes many frames at once, under a bound on memory.
#pragma once

#include <atomic>
#include <mutex>

#include "staging/shot.hpp"

namespace meshkiln {

/// Milliseconds are summed over threads.
struct RunStats {
  render::FrameStats drawing;
  size_t frames = 0;
  double loadMs = 0, framingMs = 0, encodeMs = 0, writeMs = 0;

  RunStats& operator+=(const RunStats& other);
};

struct FrameConsumer {
  /// From any thread, in any order.
  std::function<std::string(int frame, const Canvas& canvas)> encode;
  std::function<void(int frame, const render::Image& image, const std::string& encoded)> write;
  bool writesInOrder = false;
};

class FramePump {
 public:
  /// Once `stop` is set, no more frames are begun.
  FramePump(const render::Settings& frame, const std::atomic<bool>& stop);

  /// How many shots may run at once.
  size_t shotsAtOnce() const;

  /// Throws Shot::explainBlank(), before anything is written, if no frame of the whole shot covers a pixel.
  RunStats pump(const Shot& shot, std::span<const int> frames, const FrameConsumer& consumer);

 private:
  std::shared_ptr<Canvas> borrowCanvas();

  size_t frameBytes_;
  const std::atomic<bool>& stop_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Canvas>> spare_;
};

}  // namespace meshkiln
