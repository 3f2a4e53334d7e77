#include "pipeline/import/common/upright.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace meshkiln {

quatf uprightRotation(UpAxis up) {
  constexpr float kHalf = std::numbers::sqrt2_v<float> / 2;
  if (up == UpAxis::Y) return quatf::identity();
  return up == UpAxis::Z ? quatf{-kHalf, 0, 0, kHalf} : quatf{0, 0, kHalf, kHalf};
}

void placeUpright(Document& document, const ImportSettings& settings, g3::Transform worldFromFile) {
  vec3f& scale = worldFromFile.scale;
  if (settings.up) worldFromFile.rotation = uprightRotation(*settings.up);
  if (const auto unit = settings.unitScale) scale = {std::copysign(*unit, scale.x), *unit, *unit};
  if (worldFromFile.matrix() == mat4f::identity()) return;
  // Scenes may share roots, and a node has one parent: roots that are in the same scenes get the same new one.
  std::map<int, std::vector<size_t>> scenesOfRoot;
  for (size_t i = 0; i < document.scenes.size(); ++i) {
    for (const int root : document.scenes[i].roots) scenesOfRoot[root].push_back(i);
    document.scenes[i].roots.clear();
  }
  std::map<std::vector<size_t>, int> holders;
  for (const auto& [root, scenes] : scenesOfRoot) {
    const auto [holder, isNew] = holders.try_emplace(scenes, static_cast<int>(document.nodes.size()));
    if (isNew) {
      document.nodes.push_back({.transform = worldFromFile});
      for (const size_t scene : scenes) document.scenes[scene].roots.push_back(holder->second);
    }
    document.nodes[holder->second].children.push_back(root);
  }
}

}  // namespace meshkiln
