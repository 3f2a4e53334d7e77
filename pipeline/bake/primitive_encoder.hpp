// Turns a primitive's vectors into streams.
#pragma once

#include "pipeline/bake/array_store.hpp"
#include "pipeline/bake/bake.hpp"
#include "pipeline/bake/steps.hpp"

namespace meshkiln {

class PrimitiveEncoder {
 public:
  PrimitiveEncoder(ArrayStore& arrays, const BakeSettings& settings) : arrays_(arrays), settings_(settings) {}

  /// Takes the primitive's vectors. The record's ranges count in the tables below.
  g3::PrimitiveRecord encode(Primitive& primitive, const VertexSteps& steps);

  std::vector<g3::AttributeRecord> attributes;
  std::vector<g3::TargetRecord> targets;
  std::vector<g3::LodRecord> lods;
  std::vector<g3::UvTargetRecord> uvTargets;
  std::vector<g3::VertexFieldRecord> vertexFields;
  std::vector<g3::VertexArrayRecord> vertexArrays;

 private:
  void add(g3::Semantic semantic, const g3::Stream& stream);
  void addInterleaved(const Primitive& primitive);
  void addDirections(Primitive& primitive, float step);
  void addInfluences(Primitive& primitive, float step);
  void addSkinBlends(const Primitive& primitive, float step);
  g3::Stream indices(std::vector<uint32_t>& values);
  g3::TargetRecord encodeTarget(MorphTarget& target, const VertexSteps& steps);

  ArrayStore& arrays_;
  const BakeSettings& settings_;
};

}  // namespace meshkiln
