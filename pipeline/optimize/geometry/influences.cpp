#include <algorithm>

#include "meshkiln/geometry.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln {

int influencesInUse(const Primitive& primitive) {
  std::ptrdiff_t most = 1;
  for (auto first = primitive.weights.begin(); first != primitive.weights.end(); first += primitive.influences)
    most = std::max(most, primitive.influences - std::count(first, first + primitive.influences, 0.0f));
  return static_cast<int>(most);
}

void limitInfluences(Primitive& primitive, int most) {
  if (primitive.influences <= most) return;
  std::vector<uint16_t> joints;
  std::vector<float> weights;
  std::vector<g3::Influence> influences(primitive.influences);
  for (size_t first = 0; first < primitive.joints.size(); first += influences.size()) {
    for (size_t slot = 0; slot < influences.size(); ++slot)
      influences[slot] = {primitive.joints[first + slot], primitive.weights[first + slot]};
    std::ranges::stable_sort(influences, std::greater(), &g3::Influence::weight);
    float sum = 0;
    for (int slot = 0; slot < most; ++slot) sum += influences[slot].weight;
    for (int slot = 0; slot < most; ++slot) {
      joints.push_back(static_cast<uint16_t>(influences[slot].joint));
      weights.push_back(influences[slot].weight / sum);
    }
  }
  primitive.influences = most;
  primitive.joints = std::move(joints);
  primitive.weights = std::move(weights);
}

}  // namespace meshkiln
