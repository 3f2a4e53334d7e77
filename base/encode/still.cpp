#include "base/encode/still.hpp"

#include <fmt/core.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cassert>

#include "base/file/input_file.hpp"

namespace meshkiln {
namespace {

Plane<Rgb8> laidOnWhite(const Plane<Rgba8>& image) {
  Plane<Rgb8> flat;
  flat.resize(image.width, image.height);
  std::ranges::transform(image.pixels, flat.pixels.begin(), [](Rgba8 pixel) {
    const auto blend = [&](int value) { return static_cast<uint8_t>(255 - ((255 - value) * pixel.a + 127) / 255); };
    return Rgb8{blend(pixel.r), blend(pixel.g), blend(pixel.b)};
  });
  return flat;
}

std::string encodeWithStb(const PlaneView& plane, FrameFormat format, int quality) {
  assert(plane.channelBytes == 1);
  std::string file;
  const auto collect = [](void* target, void* bytes, int count) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), static_cast<size_t>(count));
  };
  const uint8_t* pixels = plane.bytes.data();
  if (format == FrameFormat::Jpeg)
    stbi_write_jpg_to_func(collect, &file, plane.width, plane.height, plane.channels, pixels, quality);
  else if (format == FrameFormat::Tga)
    stbi_write_tga_to_func(collect, &file, plane.width, plane.height, plane.channels, pixels);
  else
    stbi_write_bmp_to_func(collect, &file, plane.width, plane.height, plane.channels, pixels);
  return file;
}

}  // namespace

PlaneView viewOf(const AnyPlane& plane) {
  constexpr int kChannels[] = {4, 3, 1, 1, 1, 1, 3, 4};  // In the order of AnyPlane.
  constexpr size_t kFirstFloat = 5;
  const int channels = kChannels[plane.index()];
  return std::visit(
      [&](const auto& typed) {
        const int channelBytes = static_cast<int>(sizeof(typed.pixels[0])) / channels;
        return PlaneView{typed.width,  typed.height, channels, channelBytes, plane.index() >= kFirstFloat,
                         typed.bytes()};
      },
      plane);
}

std::string npyHeader(const PlaneView& plane) {
  constexpr size_t kPreamble = 10, kAlignment = 64;
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                  plane.channelBytes == 1 ? '|' : '<', plane.isFloat ? 'f' : 'u', plane.channelBytes, plane.height,
                  plane.width, plane.channels > 1 ? fmt::format(", {}", plane.channels) : "");
  header.append(kAlignment - 1 - (kPreamble + header.size()) % kAlignment, ' ') += '\n';
  return std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, static_cast<char>(header.size()), 0} + header;
}

std::string encodeStill(const AnyPlane& plane, FrameFormat format, int quality) {
  if (format == FrameFormat::Npy) return npyHeader(viewOf(plane)).append(asText(viewOf(plane).bytes));
  if (format == FrameFormat::Exr) return encodeExr(viewOf(plane));
  const auto* color = std::get_if<Plane<Rgba8>>(&plane);
  if (format == FrameFormat::Jpeg && color != nullptr) return encodeStill(laidOnWhite(*color), format, quality);
  if (format != FrameFormat::Png) return encodeWithStb(viewOf(plane), format, quality);
  if (color != nullptr) return encodePng(*color);
  if (const auto* opaque = std::get_if<Plane<Rgb8>>(&plane)) return encodePng(*opaque);
  if (const auto* grays = std::get_if<Plane<uint8_t>>(&plane)) return encodePng(*grays);
  return encodePng(std::get<Plane<uint16_t>>(plane));
}

}  // namespace meshkiln
