#include "pipeline/bake/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "pipeline/bake/array_store.hpp"
#include "pipeline/document/extent.hpp"
#include "pipeline/document/vertices.hpp"

namespace meshkiln {
namespace {

/// Stands in where coordinates have no texture, as the user may bring one.
constexpr float kAssumedTexels = 256;

/// The most texels that one unit of a uv set spans under any of the primitive's materials.
float texelsPerUnit(const Document& document, const Primitive& primitive, int uvSet) {
  float most = kAssumedTexels;
  for (const int material : materialsOf(primitive)) {
    for (const TextureMap& map : document.materials[material].maps) {
      if (map.image == kNone || map.sampling.uvSet != uvSet) continue;
      const Image& image = document.images[map.image];
      const float* t = map.sampling.uvTransform;
      most = std::max({most, (std::fabs(t[0]) + std::fabs(t[1])) * static_cast<float>(image.width),
                       (std::fabs(t[3]) + std::fabs(t[4])) * static_cast<float>(image.height)});
    }
  }
  return most;
}

/// The step at which rounding three or four components moves a vertex by at most `error`.
float stepFor(float error, float leverage) { return leverage > 0 ? stepBelow(error / leverage) : 0; }

/// A part of a model may err by this many times the share of its own size that the whole model may.
constexpr float kPartSlack = 25;

/// The diagonal of the smallest set of joined triangles that is not a mere speck. Infinite if there is none.
float smallestPartOf(const Primitive& primitive, float speck) {
  if (primitive.topology != Topology::Triangles || primitive.indices.empty()) return INFINITY;
  const std::vector<uint32_t> places =
      groupEqualVertices(primitive.positions.size(), {{{primitive.positions.data(), sizeof(vec3f)}}});
  std::vector<uint32_t> leaders(places.size());
  std::iota(leaders.begin(), leaders.end(), 0u);
  const auto partOf = [&](uint32_t vertex) {
    uint32_t place = places[vertex];
    while (leaders[place] != place) place = leaders[place] = leaders[leaders[place]];
    return place;
  };
  for (size_t i = 0; i < primitive.indices.size(); ++i) {
    const uint32_t joined = partOf(primitive.indices[i - i % 3]);
    leaders[partOf(primitive.indices[i])] = joined;
  }
  std::vector<Extent> parts(places.size());
  for (uint32_t vertex = 0; vertex < places.size(); ++vertex) parts[partOf(vertex)].add(primitive.positions[vertex]);
  float smallest = INFINITY;
  for (const Extent& part : parts)
    if (!part.isEmpty() && part.diagonal() > speck) smallest = std::min(smallest, part.diagonal());
  return smallest;
}

}  // namespace

Steps::Steps(const Document& document, const std::optional<Quantization>& quantization) : quantization_(quantization) {
  if (!quantization) return;
  leverage_.emplace(document);
  for (const Mesh& mesh : document.meshes) {
    float step = stepFor(quantization->positionError, leverage_->ofMesh(positionSteps_.size()));
    const float speck = extentOf(mesh).diagonal() * 1e-6f;
    for (const Primitive& primitive : mesh.primitives)
      if (const float error = smallestPartOf(primitive, speck) * quantization->positionError * kPartSlack; error < step)
        step = stepBelow(error);
    positionSteps_.push_back(step);
  }
}

VertexSteps Steps::of(const Document& document, size_t mesh, const Primitive& primitive) const {
  if (!quantization_) return {};
  const auto uvStep = [&](int set) {
    return stepBelow(2 * quantization_->texelError / texelsPerUnit(document, primitive, set));
  };
  return {positionSteps_[mesh],
          std::ldexp(2.0f, -quantization_->normalBits),
          {uvStep(0), uvStep(1)},
          1 / (std::ldexp(1.0f, quantization_->colorBits) - 1),
          std::ldexp(1.0f, -quantization_->weightBits)};
}

float Steps::ofTimes(const Track& track) const {
  // A step track must change at exactly its time, and other times are stored as frame numbers only if they are such.
  if (!quantization_ || track.interpolation == Interpolation::Step) return 0;
  for (const float rate : {24.0f, 25.0f, 30.0f, 60.0f, 100.0f, 120.0f, 1000.0f}) {
    float previous = -INFINITY;
    const auto isNextFrame = [&](float time) {
      const float frame = std::round(time * rate);
      return std::fabs(frame / rate - time) < 2e-5f && frame > std::exchange(previous, frame);
    };
    if (std::ranges::all_of(track.times, isNextFrame)) return 1 / rate;
  }
  return 0;
}

float Steps::ofValues(const Track& track) const {
  return quantization_ ? stepFor(quantization_->motionError, leverage_->ofTrack(track)) : 0;
}

}  // namespace meshkiln
