#include "base/image/exr_decode.hpp"

#include <fmt/core.h>
#include <tinyexr.h>

#include <algorithm>

#include "base/image/decode.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

class ExrReader {
 public:
  explicit ExrReader(std::string name) : name_(std::move(name)) {
    InitEXRHeader(&header_);
    InitEXRImage(&image_);
  }
  ~ExrReader() {
    FreeEXRImage(&image_);
    FreeEXRHeader(&header_);
    FreeEXRErrorMessage(error_);
  }
  ExrReader(const ExrReader&) = delete;
  ExrReader& operator=(const ExrReader&) = delete;

  Plane<std::array<float, 3>> read(Bytes file) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, file.data(), file.size()) != TINYEXR_SUCCESS || version.multipart != 0 ||
        version.non_image != 0)
      refuse("this is not an OpenEXR image of one flat part");
    require(ParseEXRHeaderFromMemory(&header_, &version, file.data(), file.size(), &error_));
    const auto& window = header_.data_window;
    const int64_t width = int64_t{window.max_x} - window.min_x + 1, height = int64_t{window.max_y} - window.min_y + 1;
    if (std::min(width, height) < 1 || width > kMaxImageSide || height > kMaxImageSide / 2)
      refuse(
          fmt::format("{}x{} pixels is outside the limit of {}x{}", width, height, kMaxImageSide, kMaxImageSide / 2));
    const std::array<int, 3> channels{channel("R"), channel("G"), channel("B")};
    require(LoadEXRImageFromMemory(&image_, &header_, file.data(), file.size(), &error_));
    Plane<std::array<float, 3>> plane;
    plane.resize(image_.width, image_.height);
    std::ranges::fill(plane.pixels, std::array<float, 3>{});
    const auto copy = [&](unsigned char* const* values, int64_t left, int64_t top, int stride, int across, int down) {
      if (left < 0 || top < 0 || left + across > plane.width || top + down > plane.height)
        refuse("a tile lies outside the image");
      for (int y = 0; y < down; ++y)
        for (int x = 0; x < across; ++x)
          for (size_t c = 0; c < 3; ++c)
            plane.at(static_cast<int>(left) + x, static_cast<int>(top) + y)[c] =
                loadValue<float>(values[channels[c]] + sizeof(float) * (static_cast<size_t>(y) * stride + x));
    };
    if (image_.images != nullptr) copy(image_.images, 0, 0, plane.width, plane.width, plane.height);
    for (const EXRTile& tile : std::span(image_.tiles, image_.tiles != nullptr ? image_.num_tiles : 0))
      copy(tile.images, int64_t{tile.offset_x} * header_.tile_size_x, int64_t{tile.offset_y} * header_.tile_size_y,
           header_.tile_size_x, tile.width, tile.height);
    return plane;
  }

 private:
  [[noreturn]] void refuse(std::string message) const {
    throw Error(Fault::Asset,
                {.file = name_,
                 .message = std::move(message),
                 .remedy = "Save the panorama as RGB with ZIP or PIZ compression, or as a Radiance .hdr file"});
  }

  void require(int status) const {
    if (status == TINYEXR_SUCCESS) return;
    const std::string_view cause = error_ != nullptr ? error_ : "it is damaged";
    refuse(fmt::format("its pixels cannot be read: {}", cause.substr(0, cause.find('\n'))));
  }

  /// Asks for the channel as floats. A grey image's Y stands in for each colour.
  int channel(std::string_view wanted) {
    for (const std::string_view name : {wanted, std::string_view("Y")}) {
      for (int i = 0; i < header_.num_channels; ++i) {
        if (header_.channels[i].name != name || header_.pixel_types[i] == TINYEXR_PIXELTYPE_UINT) continue;
        header_.requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        return i;
      }
    }
    refuse(fmt::format("it has no channel {} of light", wanted));
  }

  std::string name_;
  EXRHeader header_;
  EXRImage image_;
  const char* error_ = nullptr;
};

}  // namespace

bool startsAsExr(Bytes file) { return asText(file).starts_with("\x76\x2f\x31\x01"); }

Plane<std::array<float, 3>> decodeExr(Bytes file, const std::string& name) { return ExrReader(name).read(file); }

}  // namespace meshkiln
