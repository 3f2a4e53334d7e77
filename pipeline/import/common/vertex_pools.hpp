// The vertex data of a format that has no arrays of the Document's kind, as it is read.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

struct VertexPools {
  std::vector<vec3f> positions;  ///< Less `origin`.
  std::vector<vec3f> normals;
  std::vector<vec2f> uvs;
  std::vector<colorf> colors;
  vec3f origin{};  ///< 0, unless the file's numbers are so large that floats would lose the model's detail.

  void addPosition(double x, double y, double z) {
    positions.push_back(
        {static_cast<float>(x - origin.x), static_cast<float>(y - origin.y), static_cast<float>(z - origin.z)});
    if (positions.size() > kSamples) return;
    samples_.push_back({x, y, z});
    if (positions.size() == kSamples) chooseOrigin();
  }

  /// Call it after the last addPosition().
  void finishPositions();

 private:
  static constexpr size_t kSamples = 63;

  void chooseOrigin();

  std::vector<std::array<double, 3>> samples_;
};

/// Takes sRGB levels to linear light. Files do not say whether white is 1, 255 or 65535, so the largest level tells;
/// levels that were stored as whole numbers have no white of 1. An alpha below 0 stands for none.
void decodeColors(std::span<colorf> colors, bool areWhole);

}  // namespace meshkiln
