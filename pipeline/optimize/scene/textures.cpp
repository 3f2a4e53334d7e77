#include <stb/stb_image_resize.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

#include "base/image/srgb.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

/// The mean of a map's red, green and blue, in linear light if it holds colour. White if there is no such map.
vec3f averageOf(const Document& document, const Material& material, g3::MapRole role) {
  const int index = material.map(role).image;
  if (index == kNone || document.images[index].rgba.empty()) return {1, 1, 1};
  const std::vector<uint8_t>& rgba = document.images[index].rgba;
  double sums[3] = {}, weight = 0;
  const bool seeThrough = role == g3::MapRole::BaseColor && material.surface.alphaMode != g3::AlphaMode::Opaque;
  for (size_t first = 0; first < rgba.size(); first += 4) {
    const double opacity = seeThrough ? rgba[first + 3] + 1 : 1;
    for (int channel = 0; channel < 3; ++channel) sums[channel] += rgba[first + channel] * opacity;
    weight += opacity * 255;
  }
  const auto mean = [&](int channel) {
    return holdsColor(role) ? linearFromSrgb(sums[channel] / weight) : static_cast<float>(sums[channel] / weight);
  };
  return {mean(0), mean(1), mean(2)};
}

/// 1 unless the material blends with its base colour map.
float averageOpacity(const Document& document, const Material& material) {
  const int index = material.map(g3::MapRole::BaseColor).image;
  if (material.surface.alphaMode != g3::AlphaMode::Blend || index == kNone || document.images[index].rgba.empty())
    return 1;
  const std::vector<uint8_t>& rgba = document.images[index].rgba;
  double sum = 0;
  for (size_t i = 3; i < rgba.size(); i += 4) sum += rgba[i];
  return static_cast<float>(sum * 4 / 255 / static_cast<double>(rgba.size()));
}

/// A tie goes to the smaller.
int nearestPowerOfTwo(int side) {
  const auto below = static_cast<int>(std::bit_floor(static_cast<unsigned>(side)));
  return side - below <= below * 2 - side ? below : below * 2;
}

}  // namespace

void dropTextures(Document& document) {
  using g3::MapRole;
  for (Material& material : document.materials) {
    g3::Appearance& surface = material.surface;
    const auto average = [&](MapRole role) { return averageOf(document, material, role); };
    const vec3f color = average(MapRole::BaseColor), finish = average(MapRole::MetallicRoughness);
    surface.baseColor = {surface.baseColor.r * color.x, surface.baseColor.g * color.y, surface.baseColor.b * color.z,
                         surface.baseColor.a * averageOpacity(document, material)};
    surface.roughness *= finish.y;
    surface.metallic *= finish.z;
    surface.emissive = surface.emissive * average(MapRole::Emissive);
    surface.sheenColor = surface.sheenColor * average(MapRole::SheenColor);
    surface.clearcoat *= average(MapRole::Clearcoat).x;
    surface.transmission *= average(MapRole::Transmission).x;
    material.maps = {};
  }
  document.images.clear();
}

void applyKeyColor(Document& document, std::array<uint8_t, 3> rgb) {
  for (Material& material : document.materials) {
    const int image = material.map(g3::MapRole::BaseColor).image;
    if (image == kNone) continue;
    std::vector<uint8_t>& rgba = document.images[image].rgba;
    for (auto pixel = rgba.begin(); pixel != rgba.end(); pixel += 4) {
      if (!std::equal(rgb.begin(), rgb.end(), pixel)) continue;
      pixel[3] = 0;
      if (material.surface.alphaMode == g3::AlphaMode::Opaque) material.surface.alphaMode = g3::AlphaMode::Mask;
    }
  }
}

std::array<int, 2> sizeWithin(const Image& image, const ImageLimits& limits) {
  std::array<int, 2> size{image.width, image.height};
  if (image.rgba.empty()) return size;
  int maxSide = limits.maxSide;
  if (limits.powerOfTwo) {
    size = {nearestPowerOfTwo(size[0]), nearestPowerOfTwo(size[1])};
    maxSide = static_cast<int>(std::bit_floor(static_cast<unsigned>(maxSide)));
  }
  const int64_t longest = std::max(size[0], size[1]);
  if (maxSide == 0 || longest <= maxSide) return size;
  for (int& side : size) side = std::max(1, static_cast<int>((int64_t{side} * maxSide + longest / 2) / longest));
  return size;
}

void resizeImages(Document& document, const ImageLimits& limits) {
  std::vector<bool> isColor(document.images.size()), isSeeThrough(document.images.size());
  for (const Material& material : document.materials) {
    for (size_t role = 0; role < material.maps.size(); ++role)
      if (material.maps[role].image != kNone && holdsColor(static_cast<g3::MapRole>(role)))
        isColor[material.maps[role].image] = true;
    const int baseColor = material.map(g3::MapRole::BaseColor).image;
    if (baseColor != kNone && material.surface.alphaMode != g3::AlphaMode::Opaque) isSeeThrough[baseColor] = true;
  }
  tbb::parallel_for(size_t{0}, document.images.size(), [&](size_t i) {
    Image& image = document.images[i];
    const auto [width, height] = sizeWithin(image, limits);
    if (width == image.width && height == image.height) return;
    std::vector<uint8_t> rgba(size_t{4} * width * height);
    // Saying that alpha is premultiplied stops it from weighting the colours.
    if (stbir_resize_uint8_generic(image.rgba.data(), image.width, image.height, 0, rgba.data(), width, height, 0, 4, 3,
                                   isSeeThrough[i] ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_CLAMP,
                                   STBIR_FILTER_CATMULLROM,
                                   isColor[i] ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr) == 0)
      throw std::bad_alloc();
    image = {std::move(image.name), width, height, std::move(rgba), image.encodedBytes};
  });
}

}  // namespace meshkiln
