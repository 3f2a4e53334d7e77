// Animated GIF through giflib, with a palette for each frame.
#include <gif_lib.h>

#include "base/encode/frame_sink.hpp"
#include "base/encode/palette.hpp"
#include "base/file/output_file.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

class GifSink : public FrameSink {
 public:
  GifSink(const OutputPermit& output, const SinkSettings& settings)
      : name_(output.path().string()), settings_(settings), file_(output) {
    if (!gif_) throw std::bad_alloc();
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), settings.width, settings.height, 8, 0, nullptr));
    constexpr uint8_t kLoopForEver[] = {1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif_.get(), sizeof kLoopForEver, kLoopForEver));
    check(EGifPutExtensionTrailer(gif_.get()));
  }

  std::string encode(const Plane<Rgba8>& image) const override { return reduceToPalette(image); }

  void append(const Plane<Rgba8>& image, const std::string& encoded) override {
    const GraphicsControlBlock control{DISPOSE_BACKGROUND, false,
                                       settings_.ticksBefore(count_ + 1, 100) - settings_.ticksBefore(count_, 100),
                                       kTransparentIndex};
    ++count_;
    GifByteType extension[4];
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE,
                           static_cast<int>(EGifGCBToExtension(&control, extension)), extension));
    std::vector<GifByteType> bytes(encoded.begin(), encoded.end());
    const ColorMapObject palette{256, 8, false, reinterpret_cast<GifColorType*>(bytes.data())};
    check(EGifPutImageDesc(gif_.get(), 0, 0, image.width, image.height, false, &palette));
    check(EGifPutLine(gif_.get(), &bytes[kPaletteBytes], image.width * image.height));
    file_.write(std::exchange(pending_, {}));
  }

  void finish() override {
    gif_.reset();
    file_.write(pending_);
    file_.commit();
  }

 private:
  /// Writing may throw, which must not pass through C code, so bytes wait in `pending_`.
  static int collect(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
    return count;
  }

  static void close(GifFileType* gif) { EGifCloseFile(gif, nullptr); }

  void check(int result) const {
    if (result != GIF_OK) throw Error(Fault::System, {.file = name_, .message = GifErrorString(gif_->Error)});
  }

  std::string name_;
  SinkSettings settings_;
  OutputFile file_;
  std::string pending_;
  std::unique_ptr<GifFileType, decltype(&close)> gif_{EGifOpen(&pending_, collect, nullptr), close};
  int count_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> makeGifSink(const OutputPermit& output, const SinkSettings& settings) {
  return std::make_unique<GifSink>(output, settings);
}

}  // namespace meshkiln
