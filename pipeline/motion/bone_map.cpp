#include "pipeline/motion/bone_map.hpp"

#include <fmt/core.h>

#include "base/json/settings_file.hpp"

namespace meshkiln {

Humanoid correctedHumanoid(const Document& document, const std::filesystem::path& boneMap, std::string_view section) {
  Humanoid humanoid = findHumanoid(document);
  if (boneMap.empty()) return humanoid;
  const SettingsFile file = SettingsFile::load(boneMap, 1);
  file.expectKeys(file.root(), std::array<std::string_view, 4>{"$schema", "version", "model", "motion"});
  const Item map = file.root()[section];
  if (!map) return humanoid;

  std::vector<std::string> names;
  for (size_t bone = 0; bone < kHumanBoneCount; ++bone) names.push_back(nameOfHumanBone(bone));
  file.expectKeys(map, std::vector<std::string_view>(names.begin(), names.end()));
  std::array<bool, kHumanBoneCount> isStated{};
  for (size_t bone = 0; bone < kHumanBoneCount; ++bone) {
    if (!map.has(names[bone])) continue;
    humanoid.foundBy = "map";
    humanoid.nodes[bone] = kNone;
    const Item joint = map[names[bone]];
    if (!joint) continue;
    const auto found = std::ranges::find(document.nodes, file.text(joint), &Node::name);
    if (found == document.nodes.end())
      file.fail(joint, fmt::format("the {} has no joint \"{}\"", section, joint.text()),
                "`meshkiln inspect` lists its nodes");
    const auto node = static_cast<int>(found - document.nodes.begin());
    for (size_t other = 0; other < kHumanBoneCount; ++other) {
      if (humanoid.nodes[other] != node) continue;
      if (isStated[other]) file.fail(joint, fmt::format("\"{}\" is {} already", joint.text(), names[other]));
      humanoid.nodes[other] = kNone;
    }
    humanoid.nodes[bone] = node;
    isStated[bone] = true;
  }
  return humanoid;
}

}  // namespace meshkiln
