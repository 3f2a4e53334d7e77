// Animated PNG. Each frame is whole and replaces the last, so frames compress in parallel.
#include <cmath>

#include "base/encode/frame_sink.hpp"
#include "base/encode/png.hpp"
#include "base/file/output_file.hpp"

namespace meshkiln {
namespace {

class ApngSink : public FrameSink {
 public:
  ApngSink(const OutputPermit& output, const SinkSettings& settings) : settings_(settings), file_(output) {
    std::string start = pngHeader(settings.width, settings.height), control;
    appendBigEndian(control, static_cast<uint32_t>(settings.frames));
    appendBigEndian(control, 0);  // Loops for ever.
    appendPngChunk(start, "acTL", control);
    file_.write(start);
  }

  std::string encode(const Plane<Rgba8>& image) const override { return compressPngRows(image); }

  void append(const Plane<Rgba8>&, const std::string& rows) override {
    const bool first = sequence_ == 0;
    std::string chunks;
    appendPngChunk(chunks, "fcTL", frameControl());
    appendPngChunk(chunks, first ? "IDAT" : "fdAT", first ? rows : nextSequenceNumber() + rows);
    file_.write(chunks);
  }

  void finish() override {
    std::string end;
    appendPngChunk(end, "IEND", {});
    file_.write(end);
    file_.commit();
  }

 private:
  std::string nextSequenceNumber() {
    std::string bytes;
    appendBigEndian(bytes, sequence_++);
    return bytes;
  }

  std::string frameControl() {
    std::string control = nextSequenceNumber();
    for (const int value : {settings_.width, settings_.height, 0, 0})
      appendBigEndian(control, static_cast<uint32_t>(value));
    constexpr uint32_t numerator = 100;  // The delay is a fraction of 16-bit numbers.
    appendBigEndian(control, numerator, 2);
    appendBigEndian(control, static_cast<uint32_t>(std::lround(settings_.fps * numerator)), 2);
    return control.append(2, '\0');  // No disposal and no blending.
  }

  SinkSettings settings_;
  OutputFile file_;
  uint32_t sequence_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> makeApngSink(const OutputPermit& output, const SinkSettings& settings) {
  return std::make_unique<ApngSink>(output, settings);
}

}  // namespace meshkiln
