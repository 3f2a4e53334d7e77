// What every importer does to a file's data so that it keeps the Document's promises.
#pragma once

#include <span>
#include <string_view>

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Leaves a vector that is already of unit length as it is. One with no direction becomes `fallback`.
vec3f toUnitLength(vec3f vector, vec3f fallback);

/// Gives normals unit length. One with no direction takes that of the triangles around its vertex.
void repairNormals(Primitive& primitive);

/// Makes one vertex's weights sum to 1, with none below 0.
void normalizeWeights(std::span<float> weights, std::span<uint16_t> joints);

struct Influence {
  uint16_t joint;
  float weight;
};

/// Sets the primitive's joints and weights from the influences of each of its vertices.
/// A vertex with none follows the joint `fallback`. Returns whether there was such a vertex.
bool setInfluences(Primitive& primitive, std::span<const std::vector<Influence>* const> vertices, uint16_t fallback);

/// Older formats do not say how text is encoded. Text that is not UTF-8 is read as Latin-1.
std::string toUtf8(std::string_view text);

}  // namespace meshkiln
