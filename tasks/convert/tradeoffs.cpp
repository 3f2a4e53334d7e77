#include "tasks/convert/tradeoffs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "pipeline/bake/pixels.hpp"

namespace meshkiln {
namespace {

constexpr int kSmallestTextureSide = 8;

size_t pixelBytes(const Document& document, TextureFormat format, const ImageLimits& limits) {
  const std::vector<ImageUse> uses = imageUsesOf(document);
  size_t bytes = 0;
  for (size_t i = 0; i < document.images.size(); ++i) {
    const auto [width, height] = sizeWithin(document.images[i], limits);
    bytes += g3::textureBytes(choosePixelFormat(format, document.images[i], uses[i]), width, height);
  }
  return bytes;
}

size_t fileBytes(const Document& document, ImageCodec codec, int quality, const ImageLimits& limits) {
  Document looks{.materials = document.materials, .images = document.images};
  resizeImages(looks, limits);
  encodeImages(looks, codec, quality);
  size_t bytes = 0;
  for (const Image& image : looks.images) bytes += image.file.bytes.size();
  return bytes;
}

/// glTF's steps at one size: its images as they are, and as JPEG, which every reader takes.
void addFileSteps(const Document& document, const ConvertSettings& settings, const ImageLimits& limits,
                  const std::string& size, std::vector<Tradeoff>& steps) {
  for (const ImageCodec codec :
       settings.imageCodec ? std::vector{*settings.imageCodec} : std::vector{ImageCodec::Source, ImageCodec::Jpeg}) {
    const std::string depth =
        settings.imageCodec || codec == ImageCodec::Source ? "" : "JPEG where opaque (--texformat jpeg)";
    const std::string loss = size + (size.empty() || depth.empty() ? "" : ", ") + depth;
    const auto apply = [limits, codec, quality = settings.imageQuality](Recipe& recipe) {
      std::tie(recipe.shape.images, recipe.imageCodec, recipe.imageQuality) = std::tie(limits, codec, quality);
    };
    steps.push_back(
        {loss.empty() ? "" : "textures: " + loss, apply, fileBytes(document, codec, settings.imageQuality, limits)});
  }
}

/// 1024, 768, 512, 384 and so on.
int nextSide(int side, bool powerOfTwo) {
  const auto power = static_cast<int>(std::bit_floor(side - 1u));
  return !powerOfTwo && power * 3 / 2 < side ? power * 3 / 2 : power;
}

std::vector<Tradeoff> textureTradeoffs(const Document& document, const Recipe& compact,
                                       const ConvertSettings& settings) {
  int longest = 0;
  for (const Image& image : document.images)
    longest = std::max(longest, std::ranges::max(sizeWithin(image, compact.shape.images)));
  if (longest == 0) return {{"", [](Recipe&) {}}};

  std::vector<std::pair<TextureFormat, std::string>> formats{{compact.bake.textureFormat, ""}};
  if (compact.kind == OutputKind::Gltf)
    formats.clear();
  else if (!settings.textureFormat && settings.target == Target::Meshkiln)
    formats = {{TextureFormat::Lossless, ""},
               {TextureFormat::Auto, "16 bits a texel (--texformat auto)"},
               {TextureFormat::Smallest, "4 bits a texel where opaque, else 16 (--texformat smallest)"}};
  std::vector<Tradeoff> steps;
  for (int side = longest; side == longest || side >= kSmallestTextureSide;
       side = nextSide(side, compact.shape.images.powerOfTwo)) {
    const std::string size =
        side == longest ? "" : fmt::format("at most {0} pixels a side (--max-texture-size {0})", side);
    const ImageLimits limits{side, compact.shape.images.powerOfTwo};
    if (compact.kind == OutputKind::Gltf) addFileSteps(document, settings, limits, size, steps);
    for (const auto& [format, depth] : formats) {
      const std::string loss = size + (size.empty() || depth.empty() ? "" : ", ") + depth;
      const auto apply = [limits, chosen = format](Recipe& recipe) {
        recipe.shape.images = limits;
        recipe.bake.textureFormat = chosen;
      };
      steps.push_back({loss.empty() ? "" : "textures: " + loss, apply, pixelBytes(document, format, limits)});
    }
  }
  steps.push_back({"textures: replaced by their average colours (--no-textures)",
                   [](Recipe& recipe) { recipe.shape.dropTextures = true; }});
  return steps;
}

std::vector<Tradeoff> precisionTradeoffs(const Recipe& compact) {
  if (!compact.bake.quantization)
    return {{compact.header.packedVertices ? "vertices: 16 bytes each (--vertex-format packed)" : "", [](Recipe&) {}}};
  std::vector<Tradeoff> steps;
  for (int bitsLost = -1; bitsLost <= 6; ++bitsLost) {
    // By default positions have three bits more to spare than the other attributes.
    const int otherBitsLost = bitsLost < 0 ? -2 : bitsLost == 0 ? -1 : std::max(0, bitsLost - 3);
    Quantization coarse = *compact.bake.quantization;
    coarse.positionError = std::ldexp(coarse.positionError, bitsLost);
    coarse.texelError = std::ldexp(coarse.texelError, otherBitsLost);
    for (int* bits : {&coarse.normalBits, &coarse.colorBits, &coarse.weightBits})
      *bits = std::clamp(*bits - otherBitsLost, 3, 16);
    const auto apply = [coarse](Recipe& recipe) {
      const float motionError = recipe.bake.quantization->motionError;
      recipe.bake.quantization = coarse;
      recipe.bake.quantization->motionError = motionError;
    };
    steps.push_back(
        {fmt::format("vertices: rounded (--position-error {} --texel-error {} --normal-bits {} "
                     "--color-bits {} --weight-bits {})",
                     coarse.positionError, coarse.texelError, coarse.normalBits, coarse.colorBits, coarse.weightBits),
         apply});
  }
  return steps;
}

std::vector<Tradeoff> triangleTradeoffs(const Recipe& compact) {
  std::vector<Tradeoff> steps{{"", [](Recipe&) {}}};
  // An error bound takes triangles from wherever they matter least, which a ratio for each primitive would not.
  for (const float error :
       {0.0001f, 0.0003f, 0.0006f, 0.001f, 0.0015f, 0.002f, 0.003f, 0.005f, 0.008f, 0.015f, 0.03f}) {
    if (compact.shape.simplifyRatio < 1 && error < compact.shape.simplifyError) continue;
    const auto apply = [error](Recipe& recipe) {
      recipe.shape.simplifyRatio = 0;
      recipe.shape.simplifyError = error;
    };
    steps.push_back({fmt::format("triangles: simplified (--simplify 0 --simplify-error {})", error), apply});
  }
  return steps;
}

std::vector<Tradeoff> motionTradeoffs(const Document& document, const Recipe& compact,
                                      const ConvertSettings& settings) {
  if (document.clips.empty() || (!compact.shape.keyError && !compact.bake.quantization)) return {{"", [](Recipe&) {}}};
  std::vector<Tradeoff> steps;
  for (int doublings = -3; doublings <= 4; ++doublings) {
    const float error = std::ldexp(settings.quantization.motionError, doublings);
    const auto apply = [error](Recipe& recipe) {
      if (recipe.shape.keyError) recipe.shape.keyError = error;
      if (recipe.bake.quantization) recipe.bake.quantization->motionError = error;
    };
    steps.push_back({fmt::format("clips: keys thinned and rounded (--motion-error {})", error), apply});
  }
  return steps;
}

}  // namespace

std::array<std::vector<Tradeoff>, kTradeoffAxes> tradeoffsFor(const Document& document, const Recipe& compact,
                                                              const ConvertSettings& settings) {
  return {textureTradeoffs(document, compact, settings), precisionTradeoffs(compact), triangleTradeoffs(compact),
          motionTradeoffs(document, compact, settings)};
}

}  // namespace meshkiln
