// Prefilters a panorama for the split-sum approximation (Karis 2013), by summing the whole sky for every texel.
#include "meshkiln/renderer/environment.hpp"

#include <tbb/parallel_for.h>

#include <cmath>

#include "renderer/kernels/filters.hpp"

namespace meshkiln::render {
namespace {

struct Panorama {
  std::span<const g3::vec3f> texels;
  int width, height;

  /// Columns wrap and rows clamp. Negative and non-finite light counts as none.
  g3::vec3f at(int x, int y) const {
    const g3::vec3f texel = texels[static_cast<size_t>(std::clamp(y, 0, height - 1)) * width + (x + width) % width];
    return std::isfinite(texel.x + texel.y + texel.z) ? g3::componentMax(texel, {0, 0, 0}) : g3::vec3f{};
  }

  g3::vec3f along(g3::vec3f direction) const {
    const float x = (0.5f + std::atan2(direction.z, direction.x) / (2 * g3::kPi)) * static_cast<float>(width) - 0.5f;
    const float y = std::acos(std::clamp(direction.y, -1.0f, 1.0f)) / g3::kPi * static_cast<float>(height) - 0.5f;
    const int left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
    const auto row = [&](int index) { return g3::lerp(at(left, index), at(left + 1, index), x - std::floor(x)); };
    return g3::lerp(row(top), row(top + 1), y - std::floor(y));
  }
};

float brightnessOf(g3::vec3f color) { return color.x + color.y + color.z; }

/// Gathers the panorama into `columns` by `columns / 2` patches. Each points at its own centre of light, so a sun
/// keeps its direction.
std::vector<SkyPatch> patchesOf(const Panorama& panorama, int columns) {
  const int rows = columns / 2;
  // Each patch takes at least one texel, even from a tiny panorama.
  const int repeat =
      std::max((columns + panorama.width - 1) / panorama.width, (rows + panorama.height - 1) / panorama.height);
  const int width = panorama.width * repeat, height = panorama.height * repeat;
  std::vector<g3::vec2f> headings(width);
  for (int x = 0; x < width; ++x) {
    const float angle = ((static_cast<float>(x) + 0.5f) / static_cast<float>(width) - 0.5f) * 2 * g3::kPi;
    headings[x] = {std::cos(angle), std::sin(angle)};
  }
  std::vector<SkyPatch> patches(static_cast<size_t>(columns) * rows);
  tbb::parallel_for(0, rows, [&](int row) {
    const std::span<SkyPatch> band(&patches[static_cast<size_t>(row) * columns], columns);
    for (int y = row * height / rows; y < (row + 1) * height / rows; ++y) {
      const float polar = (static_cast<float>(y) + 0.5f) / static_cast<float>(height) * g3::kPi;
      const float sine = std::sin(polar), cosine = std::cos(polar);
      const float solidAngle = sine * 2 * g3::kPi * g3::kPi / static_cast<float>(width) / static_cast<float>(height);
      for (int x = 0; x < width; ++x) {
        SkyPatch& patch = band[int64_t{x} * columns / width];
        const g3::vec3f flux = panorama.at(x / repeat, y / repeat) * solidAngle;
        patch.direction +=
            g3::vec3f{headings[x].x * sine, cosine, headings[x].y * sine} * (brightnessOf(flux) + 1e-12f);
        patch.solidAngle += solidAngle;
        patch.flux += flux;
      }
    }
    for (SkyPatch& patch : band) patch.direction = g3::normalize(patch.direction);
  });
  return patches;
}

/// The inverse of the lookup in sampleSky(): +Y is the middle of the map and -Y its corners.
g3::vec3f directionOfTexel(int x, int y, int side) {
  const auto centred = [&](int index) { return static_cast<float>(2 * index + 1 - side) / static_cast<float>(side); };
  const float u = centred(x), v = centred(y), height = 1 - std::fabs(u) - std::fabs(v);
  if (height >= 0) return g3::normalize(g3::vec3f{u, height, v});
  return g3::normalize(g3::vec3f{std::copysign(1 - std::fabs(v), u), height, std::copysign(1 - std::fabs(u), v)});
}

uint32_t packSkyTexel(g3::vec3f color) {
  int exponent = 0;
  std::frexp(std::max({color.x, color.y, color.z, 1e-30f}) * 1.001f, &exponent);
  const int stored = std::clamp(exponent - 9 + kSkyExponentBias, 0, 31);
  const float step = std::ldexp(1.0f, kSkyExponentBias - stored);
  const auto mantissa = [&](float value) { return static_cast<uint32_t>(std::lrintf(std::min(value * step, 511.0f))); };
  return mantissa(color.x) | mantissa(color.y) << 9 | mantissa(color.z) << 18 | static_cast<uint32_t>(stored) << 27;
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

Environment makeEnvironment(std::span<const g3::vec3f> texels, int width, int height) {
  const Panorama panorama{texels, width, height};
  const std::vector<SkyPatch> fine = patchesOf(panorama, 128), coarse = patchesOf(panorama, 64);
  Environment environment;
  constexpr float kBrightestTexel = 60000;
  for (const SkyPatch& patch : fine)
    environment.scale = std::max(environment.scale, brightnessOf(patch.flux) / patch.solidAngle / kBrightestTexel);

  using Directions = std::span<const g3::vec3f>;
  const auto roughnessOf = [](int level) { return static_cast<float>(level) / (Environment::kRoughnessLevels - 1); };
  environment.specular =
      makeSkyChain({512, 128, 64, 32, 32}, environment.scale, [&](int level, Directions row, g3::vec3f* out) {
        if (level == 0)
          std::ranges::transform(row, out, [&](g3::vec3f direction) { return panorama.along(direction); });
        else
          convolveSky(level == 1 ? fine : coarse, SkyLobe::Ggx, roughnessOf(level), row, out);
      });
  environment.sheen =
      makeSkyChain({32, 32, 16, 16, 16}, environment.scale, [&](int level, Directions row, g3::vec3f* out) {
        convolveSky(coarse, SkyLobe::Sheen, std::max(roughnessOf(level), 0.2f), row, out);
      });
  // At full roughness the GGX lobe is the cosine.
  environment.diffuse = makeSkyChain({64}, environment.scale, [&](int, Directions row, g3::vec3f* out) {
    convolveSky(coarse, SkyLobe::Ggx, 1, row, out);
  });
  findKeyLight(coarse, environment);
  return environment;
}

}  // namespace meshkiln::render
