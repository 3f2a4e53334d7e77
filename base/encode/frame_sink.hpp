// Outputs that hold all the frames of a shot in one file.
#pragma once

#include <memory>
#include <string>

#include "base/encode/frame_format.hpp"
#include "base/file/output_guard.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

struct SinkSettings {
  int width = 0, height = 0;
  int frames = 0;
  double fps = 30;              ///< Within the format's FrameFormatInfo::mostFps.
  int quality = 90;             ///< Of lossy formats, from 1 to 100. At 100 WebP is lossless.
  std::filesystem::path audio;  ///< Of a video, if any.
  double audioStart = 0;        ///< Seconds into it.

  /// Frame times in whole ticks, rounded so that their errors do not add up.
  int ticksBefore(int frame, int ticksPerSecond) const;
};

/// Nothing appears at the path until finish(). Failures are thrown as Errors.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  /// The work on a frame that needs no order. Several threads may call it at once.
  virtual std::string encode(const Plane<Rgba8>&) const { return {}; }

  /// Takes each frame in order, with what encode() made of it.
  virtual void append(const Plane<Rgba8>& image, const std::string& encoded) = 0;

  virtual void finish() = 0;
};

/// For any format but the stills and Sheet.
std::unique_ptr<FrameSink> makeSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings);

std::unique_ptr<FrameSink> makeApngSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeWebpSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeGifSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeVideoSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings);

/// A still WebP.
std::string encodeWebp(const Plane<Rgba8>& image, int quality);

}  // namespace meshkiln
