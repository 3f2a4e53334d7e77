// What a VMD file holds, in MMD's own axes and unit, and its value at any frame.
#pragma once

#include <map>

#include "pipeline/import/common/context.hpp"

namespace meshkiln::mmd {

inline constexpr float kFramesPerSecond = 30;

/// Bytes of CP932 that VMD keeps of a name.
inline constexpr size_t kTrackNameBytes = 15, kIkNameBytes = 20;

/// Eases the way from the key before: a cubic Bezier curve from (0, 0) to (127, 127) with these inner points.
struct Curve {
  uint8_t x1, y1, x2, y2;

  float operator()(float fraction) const;
};

struct BoneKey {
  uint32_t frame;
  vec3f translation;  ///< From the bone's rest position.
  quatf rotation;
  std::array<Curve, 4> curves;  ///< For X, Y, Z and the rotation.
};

/// For a morph's weight, or an IK chain's switch.
struct ValueKey {
  uint32_t frame;
  float value;
};

struct CameraKey {
  uint32_t frame;
  float distance;  ///< Along the line of sight from the target to the eye, so most often negative.
  vec3f target;
  vec3f angles;
  std::array<Curve, 6> curves;  ///< For X, Y, Z, the angles, the distance and the field of view.
  float fovDegrees;
  bool orthographic;
};

struct LightKey {
  uint32_t frame;
  vec3f color;
  vec3f direction;  ///< In which the light travels.
};

/// Keys ascend, with one a frame at most. Names are the file's own bytes.
struct Motion {
  std::string name;
  uint32_t lastFrame = 0;
  std::map<std::string, std::vector<BoneKey>> bones;
  std::map<std::string, std::vector<ValueKey>> morphs;
  std::map<std::string, std::vector<ValueKey>> ikSwitches;
  std::vector<CameraKey> camera;
  std::vector<LightKey> light;
  std::vector<ValueKey> visibility;
};

Motion readVmd(Bytes file, const std::filesystem::path& path, ImportContext& context);

// Each holds its first and last key beyond them. There must be one.
BoneKey boneAt(const std::vector<BoneKey>& keys, uint32_t frame);
CameraKey cameraAt(const std::vector<CameraKey>& keys, uint32_t frame);
float weightAt(const std::vector<ValueKey>& keys, uint32_t frame);

/// On, until a key says otherwise.
bool isSwitchedOn(const std::vector<ValueKey>& keys, uint32_t frame);

}  // namespace meshkiln::mmd
