// Animated WebP. Frames are encoded apart, in parallel, and libwebp's muxer joins them.
#include <fmt/core.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>

#include "base/encode/frame_sink.hpp"
#include "base/file/input_file.hpp"
#include "base/file/output_file.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

using WebpBytes =
    std::unique_ptr<const uint8_t, decltype([](const uint8_t* bytes) { WebPFree(const_cast<uint8_t*>(bytes)); })>;

class WebpSink : public FrameSink {
 public:
  WebpSink(OutputPermit output, SinkSettings settings) : output_(std::move(output)), settings_(std::move(settings)) {
    if (std::max(settings_.width, settings_.height) > WEBP_MAX_DIMENSION)
      throw callError(fmt::format("WebP holds at most {} pixels a side", WEBP_MAX_DIMENSION));
  }

  std::string encode(const Plane<Rgba8>& image) const override { return encodeWebp(image, settings_.quality); }

  void append(const Plane<Rgba8>&, const std::string& encoded) override {
    const WebPMuxFrameInfo frame{
        .bitstream = {asBytes(encoded).data(), encoded.size()},
        .duration = settings_.ticksBefore(count_ + 1, 1000) - settings_.ticksBefore(count_, 1000),
        .id = WEBP_CHUNK_ANMF,
        .dispose_method = WEBP_MUX_DISPOSE_NONE,
        .blend_method = WEBP_MUX_NO_BLEND};
    check(WebPMuxPushFrame(mux_.get(), &frame, 1));
    ++count_;
  }

  void finish() override {
    const WebPMuxAnimParams loopForEver{};
    check(WebPMuxSetAnimationParams(mux_.get(), &loopForEver));
    WebPData file{};
    check(WebPMuxAssemble(mux_.get(), &file));
    const WebpBytes owner(file.bytes);
    writeOutput(output_, Bytes(file.bytes, file.size));
  }

 private:
  void check(WebPMuxError result) const {
    if (result != WEBP_MUX_OK)
      throw Error(Fault::System, {.file = output_.path().string(),
                                  .message = fmt::format("libwebp failed with code {}", int{result})});
  }

  OutputPermit output_;
  SinkSettings settings_;
  std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux_{WebPMuxNew(), WebPMuxDelete};
  int count_ = 0;
};

}  // namespace

std::string encodeWebp(const Plane<Rgba8>& image, int quality) {
  uint8_t* bytes = nullptr;
  const uint8_t* pixels = image.bytes().data();
  const size_t size =
      quality == 100
          ? WebPEncodeLosslessRGBA(pixels, image.width, image.height, 4 * image.width, &bytes)
          : WebPEncodeRGBA(pixels, image.width, image.height, 4 * image.width, static_cast<float>(quality), &bytes);
  const WebpBytes owner(bytes);
  if (size == 0) throw Error(Fault::System, {.message = "libwebp cannot encode the frame"});
  return std::string(asText({bytes, size}));
}

std::unique_ptr<FrameSink> makeWebpSink(const OutputPermit& output, const SinkSettings& settings) {
  return std::make_unique<WebpSink>(output, settings);
}

}  // namespace meshkiln
