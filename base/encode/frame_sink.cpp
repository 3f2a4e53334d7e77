#include "base/encode/frame_sink.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/file/input_file.hpp"
#include "base/file/output_file.hpp"

namespace meshkiln {
namespace {

class RawSink : public FrameSink {
 public:
  explicit RawSink(const OutputPermit& output) : file_(output) {}

  void append(const Plane<Rgba8>& image, const std::string&) override { file_.write(asText(image.bytes())); }
  void finish() override { file_.commit(); }

 private:
  OutputFile file_;
};

}  // namespace

int SinkSettings::ticksBefore(int frame, int ticksPerSecond) const {
  return static_cast<int>(std::min(std::round(static_cast<double>(frame) * ticksPerSecond / fps), 2e9));
}

std::unique_ptr<FrameSink> makeSink(FrameFormat format, const OutputPermit& output, const SinkSettings& settings) {
  switch (format) {
    case FrameFormat::Apng:
      return makeApngSink(output, settings);
    case FrameFormat::Webp:
      return makeWebpSink(output, settings);
    case FrameFormat::Gif:
      return makeGifSink(output, settings);
    case FrameFormat::Mp4:
    case FrameFormat::Webm:
      return makeVideoSink(format, output, settings);
    default:
      return std::make_unique<RawSink>(output);
  }
}

}  // namespace meshkiln
