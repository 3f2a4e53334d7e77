// Writes small PMX, PMD and VMD files, in MMD's axes and unit.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "pipeline/document/document.hpp"

namespace meshkiln::test {

/// Two legs under a センター at a height of 10, with knees at 5.5 that point a little forwards and ankles at 1.
/// Each leg has an IK goal. A bone "影" takes the left knee's rotation; "腕捩りの先の補助ボーン" is free.
/// One SDEF triangle has a vertex morph "あ". The PMX also has a bone morph "上" and a group "両方" of the two.
std::string legsPmx();
std::string legsPmd();

struct VmdBoneKey {
  std::string name;
  uint32_t frame;
  vec3f translation{};
  quatf rotation = quatf::identity();
  std::array<uint8_t, 4> curve{20, 20, 107, 107};  ///< x1, y1, x2, y2, for the Y channel alone.
};

struct VmdValueKey {
  std::string name;
  uint32_t frame;
  float value;
};

struct VmdCameraKey {
  uint32_t frame;
  float distance;
  vec3f target;
  vec3f angles;
  uint32_t fovDegrees;
};

struct VmdKeys {
  std::vector<VmdBoneKey> bones;
  std::vector<VmdValueKey> morphs;
  std::vector<VmdCameraKey> camera;
  std::vector<VmdValueKey> ikSwitches;
};

std::string vmdOf(const VmdKeys& keys);

}  // namespace meshkiln::test
