#include "base/image/image_file.hpp"

#include "base/image/decode.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

Plane<Rgba8> loadImage(const std::filesystem::path& path) {
  try {
    return decodeImage(mapArgument(path).bytes);
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.file = path.string();
    throw Error(error.fault(), diagnostic);
  }
}

}  // namespace meshkiln
