#include "base/image/image_file.hpp"

#include "base/image/decode.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

Plane<Rgba8> loadImage(const std::filesystem::path& path) {
  try {
    const Image decoded = decodeImage(mapArgument(path).bytes);
    Plane<Rgba8> image;
    image.resize(decoded.width, decoded.height);
    std::memcpy(image.pixels.data(), decoded.rgba.data(), image.bytes().size());
    return image;
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.file = path.string();
    throw Error(error.fault(), diagnostic);
  }
}

}  // namespace meshkiln
