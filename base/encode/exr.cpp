#include <tinyexr.h>

#include <cassert>
#include <cstring>
#include <memory>

#include "base/encode/still.hpp"
#include "meshkiln/diagnostic.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define MESHKILN_FINDS_LEAKS
#endif
#endif

namespace meshkiln {

std::string encodeExr(const PlaneView& plane) {
  assert(plane.channelBytes == 4);
  // The format keeps channels apart, in the order of their names.
  const auto channels = static_cast<size_t>(plane.channels);
  const std::string_view names = channels == 1 ? "Y" : channels == 3 ? "BGR" : "ABGR";
  const size_t count = plane.bytes.size() / 4 / channels;
  Buffer<uint8_t> apart(plane.bytes.size());
  EXRChannelInfo infos[4] = {};
  unsigned char* starts[4] = {};
  int types[4] = {};
  for (size_t channel = 0; channel < channels; ++channel) {
    infos[channel].name[0] = names[channel];
    types[channel] = plane.isFloat ? TINYEXR_PIXELTYPE_FLOAT : TINYEXR_PIXELTYPE_UINT;
    starts[channel] = &apart[4 * channel * count];
    for (size_t i = 0; i < count; ++i)
      std::memcpy(starts[channel] + 4 * i, &plane.bytes[4 * ((i + 1) * channels - 1 - channel)], 4);
  }

  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = plane.channels;
  header.channels = infos;
  header.pixel_types = header.requested_pixel_types = types;
  header.compression_type = TINYEXR_COMPRESSIONTYPE_RLE;  // It shrinks the background, at a tenth of ZIP's cost.
  EXRImage image;
  InitEXRImage(&image);
  image.width = plane.width;
  image.height = plane.height;
  image.num_channels = plane.channels;
  image.images = starts;

#ifdef MESHKILN_FINDS_LEAKS
  const __lsan::ScopedDisabler tinyexrsOwn;
#endif
  unsigned char* bytes = nullptr;
  const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size == 0) throw Error(Fault::System, {.message = "tinyexr cannot encode the picture"});
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace meshkiln
