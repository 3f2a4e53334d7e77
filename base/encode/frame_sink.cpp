#include "base/encode/frame_sink.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/file/input_file.hpp"
#include "base/file/output_file.hpp"

namespace meshkiln {
namespace {

class RawSink : public FrameSink {
 public:
  explicit RawSink(const std::filesystem::path& path) {
    if (path != "-")
      file_.emplace(path);
    else
      fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);  // A frame then takes a sixteenth of the context switches.
  }

  void append(const Plane<Rgba8>& image, const std::string&) override {
    if (file_)
      file_->write(asText(image.bytes()));
    else
      writeAll(STDOUT_FILENO, asText(image.bytes()), "standard output");
  }

  void finish() override {
    if (file_) file_->commit();
  }

 private:
  std::optional<OutputFile> file_;
};

}  // namespace

int SinkSettings::ticksBefore(int frame, int ticksPerSecond) const {
  return static_cast<int>(std::min(std::round(static_cast<double>(frame) * ticksPerSecond / fps), 2e9));
}

std::unique_ptr<FrameSink> makeSink(FrameFormat format, const SinkSettings& settings) {
  switch (format) {
    case FrameFormat::Apng:
      return makeApngSink(settings);
    case FrameFormat::Webp:
      return makeWebpSink(settings);
    case FrameFormat::Gif:
      return makeGifSink(settings);
    case FrameFormat::Sheet:
      return makeSheetSink(settings);
    case FrameFormat::Mp4:
    case FrameFormat::Webm:
      return makeVideoSink(format, settings);
    default:
      return std::make_unique<RawSink>(settings.path);
  }
}

}  // namespace meshkiln
