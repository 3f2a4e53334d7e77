// Outputs that hold all the frames of a shot in one file.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/file/output_guard.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

enum class FrameFormat : uint8_t { Png, Rgba, Apng, Webp, Gif, Sheet, Mp4, Webm };

struct FrameFormatInfo {
  FrameFormat format;
  std::string_view name;
  std::string_view extension;
};

/// In the order of FrameFormat.
inline constexpr FrameFormatInfo kFrameFormats[] = {
    {FrameFormat::Png, "png", ".png"},    {FrameFormat::Rgba, "rgba", ".rgba"}, {FrameFormat::Apng, "apng", ".apng"},
    {FrameFormat::Webp, "webp", ".webp"}, {FrameFormat::Gif, "gif", ".gif"},    {FrameFormat::Sheet, "sheet", ".png"},
    {FrameFormat::Mp4, "mp4", ".mp4"},    {FrameFormat::Webm, "webm", ".webm"},
};

constexpr const FrameFormatInfo& infoOf(FrameFormat format) { return kFrameFormats[static_cast<size_t>(format)]; }

struct SinkSettings {
  std::filesystem::path path;
  int width = 0, height = 0;
  int frames = 0;
  double fps = 30;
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

/// For any format but Png, whose frames are files of their own. Rgba takes the path "-" for standard output.
std::unique_ptr<FrameSink> makeSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings);

std::unique_ptr<FrameSink> makeApngSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeWebpSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeGifSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeSheetSink(const OutputPermit& output, const SinkSettings& settings);
std::unique_ptr<FrameSink> makeVideoSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings);

/// A still WebP.
std::string encodeWebp(const Plane<Rgba8>& image, int quality);

}  // namespace meshkiln
