// Prefilters a panorama for the split-sum approximation (Karis 2013), by summing the whole sky for every texel.
//
// The sums are the noise-free limit of the Khronos glTF Sample Viewer's method, so that a model looks the same in both:
// a cube map of 256 texels a side, read by filtered importance sampling (Krivanek and Colbert 2008). Against an exact
// integral it is softer where a small, bright lamp grazes a surface.
#include "meshkiln/renderer/environment.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "renderer/light/sky_filter.hpp"

namespace meshkiln::render {
namespace {

constexpr int kCubeSide = 256;

/// atan2(y, x) over two pi, within 2e-6, by Abramowitz and Stegun's 4.4.47. It is several times as fast.
float turnsOf(float y, float x) {
  const float wide = std::fabs(x), tall = std::fabs(y), ratio = std::min(wide, tall) / (std::max(wide, tall) + 1e-30f),
              square = ratio * ratio;
  float turns =
      ratio *
      (0.9998660f + square * (-0.3302995f + square * (0.1801410f + square * (-0.0851330f + square * 0.0208351f)))) /
      (2 * g3::kPi);
  if (tall > wide) turns = 0.25f - turns;
  return std::copysign(x < 0 ? 0.5f - turns : turns, y);
}

uint32_t packSkyTexel(g3::vec3f color) {
  constexpr int kFloatBias = 127, kMantissaBits = 9;
  const int exponent =
      (std::bit_cast<int32_t>(std::max({color.x, color.y, color.z, 1e-30f}) * 1.001f) >> 23) - (kFloatBias - 1);
  const int stored = std::clamp(exponent - kMantissaBits + kSkyExponentBias, 0, 31);
  const auto step = std::bit_cast<float>((kFloatBias + kSkyExponentBias - stored) << 23);
  const auto mantissa = [&](float value) { return static_cast<uint32_t>(std::lrintf(std::min(value * step, 511.0f))); };
  return mantissa(color.x) | mantissa(color.y) << 9 | mantissa(color.z) << 18 | static_cast<uint32_t>(stored) << 27;
}

class Panorama {
 public:
  /// Larger panoramas are halved down to the cube's detail. Negative and non-finite light counts as none.
  Panorama(std::span<const g3::vec3f> texels, int width, int height) : width_(width), height_(height) {
    texels_.reserve(texels.size());
    for (const g3::vec3f texel : texels)
      texels_.push_back(std::isfinite(texel.x + texel.y + texel.z) ? g3::componentMax(texel, {0, 0, 0}) : g3::vec3f{});
    while (width_ > 4 * kCubeSide) halve(2, 1);
    while (height_ > 2 * kCubeSide) halve(1, 2);
  }

  MipChain packed(float scale) const {
    MipChain chain;
    chain.addLevel(width_, height_);
    chain.allocate();
    for (int y = -1; y <= height_; ++y)
      for (int x = -1; x <= width_; ++x) chain.row(0, y)[x] = packSkyTexel(at(x, y) * (1 / scale));
    return chain;
  }

  float brightest() const {
    float most = 0;
    for (const g3::vec3f texel : texels_) most = std::max({most, texel.x, texel.y, texel.z});
    return most;
  }

  /// From 0 to 1, across and down.
  static g3::vec2f placeOf(g3::vec3f direction) {
    const float aside = std::sqrt(direction.x * direction.x + direction.z * direction.z);
    return {0.5f + turnsOf(direction.z, direction.x), 2 * turnsOf(aside, direction.y)};
  }

  g3::vec3f sample(g3::vec2f place) const {
    const float x = place.x * static_cast<float>(width_) - 0.5f, y = place.y * static_cast<float>(height_) - 0.5f;
    const int left = static_cast<int>(x + 1) - 1, top = static_cast<int>(y + 1) - 1;
    const auto row = [&](int index) {
      return g3::lerp(at(left, index), at(left + 1, index), x - static_cast<float>(left));
    };
    return g3::lerp(row(top), row(top + 1), y - static_cast<float>(top));
  }

 private:
  /// Columns wrap and rows clamp.
  g3::vec3f at(int x, int y) const {
    return texels_[static_cast<size_t>(std::clamp(y, 0, height_ - 1)) * width_ + (x < 0        ? width_ - 1
                                                                                  : x < width_ ? x
                                                                                               : 0)];
  }

  void halve(int across, int down) {
    const int width = (width_ + across - 1) / across, height = (height_ + down - 1) / down;
    std::vector<g3::vec3f> halved;
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        halved.push_back((at(x * across, y * down) + at((x + 1) * across - 1, (y + 1) * down - 1)) * 0.5f);
    texels_ = std::move(halved);
    width_ = width;
    height_ = height;
  }

  std::vector<g3::vec3f> texels_;
  int width_, height_;
};

float brightnessOf(g3::vec3f color) { return color.x + color.y + color.z; }

/// The point of a cube's face that lies `x` and `y` texels into a grid of `side`.
g3::vec3f pointOnCube(int face, float x, float y, int side) {
  const float outward = face % 2 == 0 ? 1 : -1, u = 2 * x / static_cast<float>(side) - 1,
              v = 2 * y / static_cast<float>(side) - 1;
  return face < 2 ? g3::vec3f{outward, v, u} : face < 4 ? g3::vec3f{u, outward, v} : g3::vec3f{u, v, outward};
}

/// One level of a cube map's mip chain, face by face and row by row.
class CubeLevel {
 public:
  /// Each patch points at its own centre of light. part(face, x, y) is a texel of a grid `factor` times finer.
  template <class Part>
  CubeLevel(int side, int factor, const Part& part) : side_(side), patches_(static_cast<size_t>(6 * side * side)) {
    tbb::parallel_for(0, 6 * side * side, [&](int index) {
      const int face = index / side / side, left = index % side * factor, top = index / side % side * factor;
      SkyPatch& sum = patches_[index];
      for (int i = 0; i < factor * factor; ++i) {
        const SkyPatch texel = part(face, left + i % factor, top + i / factor);
        sum.direction += texel.direction * (brightnessOf(texel.flux) + 1e-12f);
        sum.solidAngle += texel.solidAngle;
        sum.flux += texel.flux;
      }
      sum.direction = g3::normalize(sum.direction / (brightnessOf(sum.flux) + 1e-12f));
    });
  }

  static CubeLevel of(const Panorama& panorama, int side) {
    return {side, kCubeSide / side, [&](int face, int x, int y) {
              const g3::vec3f point =
                  pointOnCube(face, static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f, kCubeSide);
              const float nearness = 1 / g3::length(point),
                          solidAngle = nearness * nearness * nearness * 4 / (kCubeSide * kCubeSide);
              return SkyPatch{point * nearness, solidAngle,
                              panorama.sample(Panorama::placeOf(point * nearness)) * solidAngle};
            }};
  }

  CubeLevel halved() const {
    return {side_ / 2, 2, [&](int face, int x, int y) { return patches_[(face * side_ + y) * side_ + x]; }};
  }

  std::span<const SkyPatch> patches() const { return patches_; }

  /// Appends the texels as a bilinear lookup sees them: spread about their middles, here over four points each.
  void appendBlurred(std::vector<SkyPatch>& sky) const {
    constexpr float kSpread = 0.41f;  // The standard deviation of a tent, in texels.
    const float level = std::log2(static_cast<float>(kCubeSide) / static_cast<float>(side_));
    for (int index = 0; index < std::ssize(patches_); ++index) {
      const float x = static_cast<float>(index % side_) + 0.5f, y = static_cast<float>(index / side_ % side_) + 0.5f;
      for (const g3::vec2f offset :
           {g3::vec2f{-kSpread, -kSpread}, {-kSpread, kSpread}, {kSpread, -kSpread}, {kSpread, kSpread}})
        sky.push_back({g3::normalize(pointOnCube(index / side_ / side_, x + offset.x, y + offset.y, side_)),
                       patches_[index].solidAngle, patches_[index].flux, level});
    }
  }

 private:
  int side_;
  std::vector<SkyPatch> patches_;
};

/// The inverse of the lookup in sampleSky(): +Y is the middle of the map and -Y its corners.
g3::vec3f directionOfTexel(int x, int y, int side) {
  const auto centred = [&](int index) { return static_cast<float>(2 * index + 1 - side) / static_cast<float>(side); };
  const float u = centred(x), v = centred(y), height = 1 - std::fabs(u) - std::fabs(v);
  if (height >= 0) return g3::normalize(g3::vec3f{u, height, v});
  return g3::normalize(g3::vec3f{std::copysign(1 - std::fabs(v), u), height, std::copysign(1 - std::fabs(u), v)});
}

/// Past an edge of an octahedral map lies the same edge, reversed.
void foldBorder(MipChain& chain, int level) {
  const int side = chain.widths[level];
  for (int y = 0; y < side; ++y) {
    chain.row(level, y)[-1] = chain.row(level, side - 1 - y)[0];
    chain.row(level, y)[side] = chain.row(level, side - 1 - y)[side - 1];
  }
  for (int x = -1; x <= side; ++x) {
    chain.row(level, -1)[x] = chain.row(level, 0)[side - 1 - x];
    chain.row(level, side)[x] = chain.row(level, side - 1)[side - 1 - x];
  }
}

/// fill(level, directions, radiance) supplies one row of a level.
template <class Fill>
MipChain makeSkyChain(std::initializer_list<int> sides, float scale, const Fill& fill) {
  MipChain chain;
  for (const int side : sides) chain.addLevel(side, side);
  chain.allocate();
  for (int level = 0; level < chain.levelCount; ++level) {
    const int side = chain.widths[level];
    tbb::parallel_for(0, side, [&](int y) {
      std::vector<g3::vec3f> directions(side), radiance(side);
      for (int x = 0; x < side; ++x) directions[x] = directionOfTexel(x, y, side);
      fill(level, directions, radiance.data());
      for (int x = 0; x < side; ++x) chain.row(level, y)[x] = packSkyTexel(radiance[x] / scale);
    });
    foldBorder(chain, level);
  }
  return chain;
}

/// The key light is the brightest cone above the horizon.
void findKeyLight(std::span<const SkyPatch> sky, Environment& environment) {
  constexpr float kConeCosine = 0.96f;
  environment.keyDirection = {0, 1, 0};
  environment.keyDiffuse = {};
  for (const SkyPatch& candidate : sky) {
    if (candidate.direction.y < 0.1f) continue;
    g3::vec3f flux{}, direction{};
    for (const SkyPatch& patch : sky) {
      if (g3::dot(patch.direction, candidate.direction) < kConeCosine) continue;
      flux += patch.flux;
      direction += patch.direction * brightnessOf(patch.flux);
    }
    if (brightnessOf(flux / g3::kPi) <= brightnessOf(environment.keyDiffuse)) continue;
    environment.keyDiffuse = flux / g3::kPi;
    environment.keyDirection = g3::normalize(direction / brightnessOf(flux));
  }
}

}  // namespace

MipChain makeIrradianceMap(std::span<const SkyPatch> sky, float scale) {
  // At a roughness of 1, GGX's lobe is the cosine.
  return makeSkyChain({64}, scale, [&](int, std::span<const g3::vec3f> row, g3::vec3f* out) {
    convolveSky(sky, SkyLobe::Ggx, 1, row, out);
  });
}

Environment makeEnvironment(std::span<const g3::vec3f> texels, int width, int height, EnvironmentUse use) {
  constexpr int kSharpSide = 512;
  constexpr float kBrightestTexel = 60000;
  const Panorama panorama(texels, width, height);
  Environment environment;
  environment.scale = std::max(1.0f, panorama.brightest() / kBrightestTexel);
  using Directions = std::span<const g3::vec3f>;
  environment.panorama = panorama.packed(environment.scale);
  if (use == EnvironmentUse::TracedOnly) return environment;
  const CubeLevel finest = CubeLevel::of(panorama, 32), second = finest.halved();
  const std::span<const SkyPatch> fine = finest.patches(), coarse = second.patches();
  std::vector<SkyPatch> pyramid;
  CubeLevel coarser = second;
  for (int level = kFinestSkyLevel; level <= kCoarsestSkyLevel; ++level, coarser = coarser.halved())
    coarser.appendBlurred(pyramid);
  const auto roughnessOf = [](int level) { return static_cast<float>(level) / (Environment::kRoughnessLevels - 1); };
  environment.specular =
      makeSkyChain({kSharpSide, 128, 48, 32, 32}, environment.scale, [&](int level, Directions row, g3::vec3f* out) {
        if (level == 0)
          std::ranges::transform(row, out,
                                 [&](g3::vec3f direction) { return panorama.sample(Panorama::placeOf(direction)); });
        else
          convolveSky(level == 1 ? fine : pyramid, level == 1 ? SkyLobe::Ggx : SkyLobe::GgxByLevel, roughnessOf(level),
                      row, out);
      });
  environment.sheen =
      makeSkyChain({32, 32, 16, 16, 16}, environment.scale, [&](int level, Directions row, g3::vec3f* out) {
        convolveSky(coarse, SkyLobe::Sheen, std::max(roughnessOf(level), 0.2f), row, out);
      });
  environment.diffuse = makeSkyChain({48}, environment.scale, [&](int, Directions row, g3::vec3f* out) {
    convolveSky(pyramid, SkyLobe::CosineByLevel, 1, row, out);
  });
  findKeyLight(coarse, environment);
  return environment;
}

}  // namespace meshkiln::render
