#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

#include "base/image/srgb.hpp"
#include "pipeline/document/image_use.hpp"
#include "pipeline/document/keys.hpp"
#include "pipeline/document/material_table.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

/// The mean of each channel of a map, in linear light if it holds colour. All 1 if there is no such map.
ParameterValue averageOf(const Document& document, const Material& material, g3::MapRole role) {
  const int index = material.map(role).image;
  if (index == kNone || document.images[index].empty()) return {1, 1, 1, 1};
  const bool isBase = role == g3::MapRole::BaseColor;
  const bool seeThrough = isBase && material.surface.alphaMode != g3::AlphaMode::Opaque;
  uint64_t sums[4] = {}, weight = 0;
  for (const Rgba8 pixel : document.images[index].pixels) {
    const uint64_t opacity = seeThrough ? pixel.a + 1 : 1;
    for (size_t channel = 0; channel < 3; ++channel) sums[channel] += pixel[channel] * opacity;
    sums[3] += pixel.a;
    weight += opacity;
  }
  ParameterValue mean{};
  for (size_t channel = 0; channel < 4; ++channel) {
    const double level = static_cast<double>(sums[channel]) / 255 /
                         static_cast<double>(channel < 3 ? weight : document.images[index].pixels.size());
    mean[channel] = channel < 3 && holdsColor(role) ? linearFromSrgb(level) : static_cast<float>(level);
  }
  if (isBase && material.surface.alphaMode != g3::AlphaMode::Blend) mean[3] = 1;  // A mask would hide all or nothing.
  return mean;
}

/// Multiplies the parameter, at rest and in every clip.
void scaleParameter(Document& document, int material, g3::Parameter parameter, const ParameterValue& factors) {
  g3::Appearance& surface = document.materials[material].surface;
  ParameterValue value = valueOf(surface, parameter);
  for (size_t c = 0; c < value.size(); ++c) value[c] *= factors[c];
  g3::setParameter(surface, parameter, value.data());
  for (Clip& clip : document.clips)
    for (PropertyTrack& track : clip.properties)
      if (track.property == g3::Property::MaterialParameter && track.object == material &&
          track.part == static_cast<uint8_t>(parameter))
        for (size_t i = 0; i < track.values.size(); ++i) track.values[i] *= factors[i % componentsOf(parameter)];
}

/// The maps that do something else than multiply one parameter.
void averageUnpairedMaps(const Document& document, Material& material) {
  using enum g3::MapRole;
  g3::Appearance& surface = material.surface;
  surface.thickestFilm =
      std::lerp(surface.thinnestFilm, surface.thickestFilm, averageOf(document, material, FilmThickness)[1]);
  if (material.map(Anisotropy).image != kNone) {
    const ParameterValue mean = averageOf(document, material, Anisotropy);
    surface.anisotropyRotation += static_cast<float>(std::atan2(2.0 * mean[1] - 1, 2.0 * mean[0] - 1));
  }
  if (material.map(Sphere).image == kNone) return;
  const auto [red, green, blue, alpha] = averageOf(document, material, Sphere);
  colorf& base = surface.baseColor;
  if (surface.sphereMode == g3::SphereMode::Multiply) base = {base.r * red, base.g * green, base.b * blue, base.a};
  if (surface.sphereMode == g3::SphereMode::Add) surface.emissive += {red, green, blue};
}

/// A tie goes to the smaller.
int nearestPowerOfTwo(int side) {
  const auto below = static_cast<int>(std::bit_floor(static_cast<unsigned>(side)));
  return side - below <= below * 2 - side ? below : below * 2;
}

}  // namespace

void dropTextures(Document& document) {
  for (int index = 0; index < std::ssize(document.materials); ++index) {
    Material& material = document.materials[index];
    for (const PairRow& pair : kPairRows) {
      const ParameterValue mean = averageOf(document, material, pair.role);
      ParameterValue factors{};
      for (size_t c = 0; c < pair.channels.size(); ++c)
        factors[c] = mean[std::string_view("rgba").find(pair.channels[c])];
      scaleParameter(document, index, pair.parameter, factors);
    }
    averageUnpairedMaps(document, material);
    material.maps = {};
  }
  for (Clip& clip : document.clips)
    std::erase_if(clip.properties, [](const PropertyTrack& track) { return movesMap(track.property); });
  document.images.clear();
}

void applyKeyColor(Document& document, std::array<uint8_t, 3> rgb) {
  for (Material& material : document.materials) {
    const int image = material.map(g3::MapRole::BaseColor).image;
    if (image == kNone) continue;
    for (Rgba8& pixel : document.images[image].pixels) {
      if (std::array{pixel.r, pixel.g, pixel.b} != rgb) continue;
      pixel.a = 0;
      document.images[image].file = {};
      if (material.surface.alphaMode == g3::AlphaMode::Opaque) material.surface.alphaMode = g3::AlphaMode::Mask;
    }
  }
}

std::array<int, 2> sizeWithin(const Image& image, const ImageLimits& limits) {
  std::array<int, 2> size{image.width, image.height};
  if (image.empty()) return size;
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
  const std::vector<ImageUse> uses = imageUsesOf(document);
  tbb::parallel_for(size_t{0}, document.images.size(), [&](size_t i) {
    Image& image = document.images[i];
    const auto [width, height] = sizeWithin(image, limits);
    if (width == image.width && height == image.height) return;
    image = {resized(image, width, height, uses[i]), std::move(image.name), image.encodedBytes};
  });
}

}  // namespace meshkiln
