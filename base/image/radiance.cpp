// Radiance's RGBE format. stb_image reads it too, but it loops for ever on some truncated files and takes others as
// whole.
#include "base/image/radiance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/file/input_file.hpp"
#include "base/image/decode.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

class RadianceReader {
 public:
  RadianceReader(Bytes file, std::string name) : rest_(asText(file)), name_(std::move(name)) {}

  Plane<std::array<float, 3>> read() {
    readHeader();
    Buffer<std::array<float, 3>> texels;  // It grows only as rows prove to be there.
    std::vector<uint8_t> row(4 * static_cast<size_t>(width_));
    for (int y = 0; y < height_; ++y) {
      readRow(row);
      for (size_t i = 0; i < row.size(); i += 4) {
        const float step = row[i + 3] == 0 ? 0 : std::ldexp(1.0f, row[i + 3] - 136);
        texels.push_back({float(row[i]) * step, float(row[i + 1]) * step, float(row[i + 2]) * step});
      }
    }
    return {width_, height_, std::move(texels)};
  }

 private:
  [[noreturn]] void refuse(std::string message,
                           std::string remedy = "Save the panorama as a Radiance .hdr file") const {
    throw Error(Fault::Asset, {.file = name_, .message = std::move(message), .remedy = std::move(remedy)});
  }

  std::string_view take(size_t count) {
    if (count > rest_.size()) refuse("the file ends early");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::string_view takeLine() {
    const std::string_view line = take(std::min(rest_.find('\n'), rest_.size()) + 1);
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
  }

  void readHeader() {
    if (!rest_.starts_with("#?")) refuse("this is not a Radiance image");
    for (std::string_view line = takeLine(); !line.empty(); line = takeLine())
      if (line.starts_with("FORMAT=") && line != "FORMAT=32-bit_rle_rgbe") refuse("its pixels are not RGBE");
    if (std::sscanf(std::string(takeLine()).c_str(), "-Y %9d +X %9d", &height_, &width_) != 2 ||
        std::min(width_, height_) < 1)
      refuse("its rows do not run from the top left");
    if (width_ > kMaxImageSide || height_ > kMaxImageSide / 2)
      refuse(fmt::format("{}x{} pixels is past the limit of {}x{}", width_, height_, kMaxImageSide, kMaxImageSide / 2),
             "Use a smaller one; 1024x512 is all that lighting needs");
  }

  void readRow(std::vector<uint8_t>& row) {
    const char runLengthMark[] = {2, 2, static_cast<char>(width_ >> 8), static_cast<char>(width_)};
    if (width_ < 8 || !rest_.starts_with(std::string_view(runLengthMark, 4))) {
      std::memcpy(row.data(), take(row.size()).data(), row.size());
      return;
    }
    take(4);
    for (size_t channel = 0; channel < 4; ++channel) {
      for (size_t at = channel; at < row.size();) {
        const auto code = static_cast<uint8_t>(take(1)[0]);
        const size_t count = code > 128 ? code - 128 : code;
        if (count == 0 || at + 4 * (count - 1) >= row.size()) refuse("a run of pixels does not fit its row");
        const std::string_view values = take(code > 128 ? 1 : count);
        for (size_t i = 0; i < count; ++i, at += 4) row[at] = static_cast<uint8_t>(values[code > 128 ? 0 : i]);
      }
    }
  }

  std::string_view rest_;
  std::string name_;
  int width_ = 0, height_ = 0;
};

}  // namespace

Plane<std::array<float, 3>> decodeRadiance(Bytes file, std::string name) {
  return RadianceReader(file, std::move(name)).read();
}

}  // namespace meshkiln
