#include "pipeline/import/common/vertex_pools.hpp"

#include <cfloat>

#include "base/image/srgb.hpp"
#include "pipeline/document/extent.hpp"

namespace meshkiln {

void VertexPools::chooseOrigin() {
  constexpr double kLeastFar = 4096;
  std::array<float, 3> median{};
  for (size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    for (const auto& sample : samples_)
      if (std::fabs(sample[axis]) < FLT_MAX) values.push_back(sample[axis]);
    std::ranges::sort(values);
    if (!values.empty() && std::fabs(values[values.size() / 2]) > kLeastFar)
      median[axis] = static_cast<float>(std::round(values[values.size() / 2]));
  }
  origin = {median[0], median[1], median[2]};
  for (size_t i = 0; i < samples_.size(); ++i) {
    const auto& [x, y, z] = samples_[i];
    positions[i] = {static_cast<float>(x - origin.x), static_cast<float>(y - origin.y),
                    static_cast<float>(z - origin.z)};
  }
}

void VertexPools::finishPositions() {
  constexpr float kNearSizes = 8;
  if (positions.size() < kSamples) chooseOrigin();
  if (origin == vec3f{0, 0, 0}) return;
  Extent extent;
  for (const vec3f position : positions)
    if (std::isfinite(dot(position, position))) extent.add(position);
  if (length(origin) > kNearSizes * extent.diagonal()) return;
  for (vec3f& position : positions) position += origin;
  origin = {};
}

void decodeColors(std::span<colorf> colors, bool areWhole) {
  float brightest = 0, mostOpaque = 0;
  for (const colorf& color : colors) {
    brightest = std::max({brightest, color.r, color.g, color.b});
    mostOpaque = std::max(mostOpaque, color.a);
  }
  const auto whiteOf = [&](float largest) {
    return largest > 256 ? 65535.0f : largest > 2 || areWhole ? 255.0f : 1.0f;
  };
  const float white = whiteOf(brightest), opaque = whiteOf(mostOpaque);
  const auto decode = [&](float level) {
    level = level > 0 ? std::min(level, white) : 0;
    const auto byte = static_cast<uint8_t>(std::min(level, 255.0f));
    return white == 255 && static_cast<float>(byte) == level ? linearFromByte(byte) : linearFromSrgb(level / white);
  };
  for (colorf& color : colors)
    color = {decode(color.r), decode(color.g), decode(color.b),
             color.a >= 0 && mostOpaque > 0 ? std::min(color.a / opaque, 1.0f) : 1};
}

}  // namespace meshkiln
