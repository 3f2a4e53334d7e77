// TIFF through libtiff, which is loaded when the first such image is met.
#include <tiffio.h>

#include <algorithm>
#include <climits>

#include "base/image/codecs.hpp"
#include "base/system/shared_library.hpp"

namespace meshkiln {
namespace {

struct TiffLibrary {
  SharedLibrary library{"libtiff.so.6", "Install libtiff6, or save the image as PNG"};
  decltype(TIFFClientOpen)* open = library.find<decltype(TIFFClientOpen)>("TIFFClientOpen");
  decltype(TIFFClose)* close = library.find<decltype(TIFFClose)>("TIFFClose");
  decltype(TIFFGetField)* getField = library.find<decltype(TIFFGetField)>("TIFFGetField");
  decltype(TIFFReadRGBAImageOriented)* read =
      library.find<decltype(TIFFReadRGBAImageOriented)>("TIFFReadRGBAImageOriented");

  TiffLibrary() {
    for (const char* name : {"TIFFSetErrorHandler", "TIFFSetWarningHandler"})
      library.find<decltype(TIFFSetErrorHandler)>(name)(nullptr);  // They would print.
  }
};

const TiffLibrary& tiffLibrary() {
  static const TiffLibrary kLibrary;
  return kLibrary;
}

struct TiffFile {
  Bytes bytes;
  uint64_t offset = 0;
  /// Null if the header is damaged.
  std::unique_ptr<TIFF, void (*)(TIFF*)> handle{
      tiffLibrary().open(
          "", "rm", this, read, read, seek, [](void*) { return 0; }, size, nullptr, nullptr),
      tiffLibrary().close};

  static toff_t size(void* self) { return static_cast<TiffFile*>(self)->bytes.size(); }

  static tmsize_t read(void* self, void* out, tmsize_t wanted) {
    TiffFile& file = *static_cast<TiffFile*>(self);
    const Bytes rest = file.bytes.subspan(std::min<uint64_t>(file.offset, file.bytes.size()));
    const tmsize_t count = std::min(wanted, std::ssize(rest));
    std::copy_n(rest.begin(), count, static_cast<uint8_t*>(out));
    file.offset += static_cast<uint64_t>(count);
    return count;
  }

  static toff_t seek(void* self, toff_t distance, int origin) {
    TiffFile& file = *static_cast<TiffFile*>(self);
    return file.offset = distance + (origin == SEEK_SET ? 0 : origin == SEEK_CUR ? file.offset : file.bytes.size());
  }
};

}  // namespace

ImageHeader probeTiff(Bytes encoded) {
  const TiffFile file{encoded};
  uint32_t width = 0, height = 0;
  uint16_t bits = 0;
  if (file.handle) {
    tiffLibrary().getField(file.handle.get(), TIFFTAG_IMAGEWIDTH, &width);
    tiffLibrary().getField(file.handle.get(), TIFFTAG_IMAGELENGTH, &height);
    tiffLibrary().getField(file.handle.get(), TIFFTAG_BITSPERSAMPLE, &bits);
  }
  if (width - 1 >= INT_MAX || height - 1 >= INT_MAX) return {ImageFormat::Tiff, HeaderState::Invalid};
  return {.format = ImageFormat::Tiff,
          .width = static_cast<int>(width),
          .height = static_cast<int>(height),
          .isDeep = bits > 8};
}

void decodeTiff(Bytes encoded, Plane<Rgba8>& image) {
  constexpr int kStopOnError = 1;
  const TiffFile file{encoded};
  image.resize(image.width, image.height);
  if (tiffLibrary().read(file.handle.get(), image.width, image.height, reinterpret_cast<uint32_t*>(image.pixels.data()),
                         ORIENTATION_TOPLEFT, kStopOnError) == 0)
    throw imageError("the TIFF data is damaged, or holds floats");
  for (Rgba8& pixel : image.pixels)  // libtiff premultiplies.
    for (size_t c = 0; pixel.a % 255 != 0 && c < 3; ++c)
      pixel[c] = static_cast<uint8_t>(std::min(255, (pixel[c] * 255 + pixel.a / 2) / pixel.a));
}

}  // namespace meshkiln
