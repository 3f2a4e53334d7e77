// Interleaved vertices for a GPU, and the way back from them.
#pragma once

#include "pipeline/bake/bake.hpp"

namespace meshkiln {

struct InterleavedVertices {
  std::vector<g3::VertexFieldRecord> fields;  ///< Each starts at a multiple of 4 bytes.
  uint32_t stride = 0;
  std::vector<uint8_t> bytes;
};

/// The primitive has at most the layout's influences. Throws a Fault::Asset if a field's type cannot hold its values.
InterleavedVertices interleave(const Primitive& primitive, const VertexLayout& layout);

/// Fills the attributes of `primitive` from row `index` of Model::vertexArrays.
void readInterleaved(const g3::Model& model, size_t index, Primitive& primitive);

}  // namespace meshkiln
