#include "base/image/image_file.hpp"

#include "meshkiln/diagnostic.hpp"
#include "base/image/decode.hpp"

namespace meshkiln {

render::Image loadImage(const std::filesystem::path& path) {
  try {
    const Image decoded = decodeImage(mapArgument(path).bytes);
    render::Image image;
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
