// What every importer does to a file's data so that it keeps the Document's promises.
#pragma once

#include <span>
#include <string_view>

#include "pipeline/import/common/context.hpp"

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

/// Leaves out the elements that have a corner which is not finite, and gives such uvs and colours a plain value.
void repairNonFinite(Document& document, ImportContext& context);

}  // namespace meshkiln
