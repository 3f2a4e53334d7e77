#include <algorithm>

#include "pipeline/import/common/cursor.hpp"
#include "pipeline/import/mmd/motion.hpp"

namespace meshkiln::mmd {
namespace {

/// Files hold keys in any order. Of two on one frame, the later stays.
template <class Key>
void tidyKeys(std::vector<Key>& keys, uint32_t& lastFrame) {
  std::ranges::reverse(keys);
  std::ranges::stable_sort(keys, {}, &Key::frame);
  const auto sameFrame = [](const Key& a, const Key& b) { return a.frame == b.frame; };
  keys.erase(std::unique(keys.begin(), keys.end(), sameFrame), keys.end());
  if (!keys.empty()) lastFrame = std::max(lastFrame, keys.back().frame);
}

void readBoneKeys(Cursor& in, Motion& motion) {
  in.enter("bone keys");
  for (size_t left = in.count(111, sizeof(BoneKey)); left > 0; --left) {
    std::vector<BoneKey>& keys = motion.bones[std::string(in.field(kTrackNameBytes))];
    BoneKey key{in.read<uint32_t>(), in.read<vec3f>(), normalize(in.read<quatf>())};
    // The four rows repeat one another, each shifted by a byte, and only a row's first column is never overwritten.
    for (Curve& curve : key.curves) {
      const Bytes row = in.take(16);
      curve = {row[0], row[4], row[8], row[12]};
    }
    keys.push_back(key);
  }
}

void readMorphKeys(Cursor& in, Motion& motion) {
  in.enter("morph keys");
  for (size_t left = in.count(23, sizeof(ValueKey)); left > 0; --left) {
    std::vector<ValueKey>& keys = motion.morphs[std::string(in.field(kTrackNameBytes))];
    keys.push_back({in.read<uint32_t>(), in.read<float>()});
  }
}

void readCameraKeys(Cursor& in, Motion& motion) {
  in.enter("camera keys");
  motion.camera.resize(in.count(61, sizeof(CameraKey)));
  for (CameraKey& key : motion.camera) {
    key = {in.read<uint32_t>(), in.read<float>(), in.read<vec3f>(), in.read<vec3f>()};
    for (Curve& curve : key.curves) {
      const Bytes points = in.take(4);
      curve = {points[0], points[2], points[1], points[3]};
    }
    key.fovDegrees = static_cast<float>(std::clamp(in.read<int32_t>(), 1, 179));
    key.orthographic = in.read<uint8_t>() != 0;
  }
}

void readLightKeys(Cursor& in, Motion& motion) {
  in.enter("light keys");
  motion.light.resize(in.count(28, sizeof(LightKey)));
  for (LightKey& key : motion.light) key = {in.read<uint32_t>(), in.read<vec3f>(), in.read<vec3f>()};
}

void skipShadowKeys(Cursor& in, Motion& /*motion*/) {
  in.enter("shadow keys");
  in.take(in.count(9) * 9);
}

void readIkSwitches(Cursor& in, Motion& motion) {
  in.enter("IK switches");
  for (size_t left = in.count(9); left > 0; --left) {
    const auto frame = in.read<uint32_t>();
    motion.visibility.push_back({frame, in.read<uint8_t>() != 0 ? 1.0f : 0.0f});
    for (size_t chains = in.count(21, sizeof(ValueKey)); chains > 0; --chains) {
      std::vector<ValueKey>& keys = motion.ikSwitches[std::string(in.field(kIkNameBytes))];
      keys.push_back({frame, static_cast<float>(in.read<uint8_t>())});
    }
  }
}

}  // namespace

Motion readVmd(Bytes file, const std::filesystem::path& path, ImportContext& context) {
  Cursor in(file, context, Code::MOTION_UNUSABLE, '"' + path.string() + '"');
  if (!asText(file).starts_with("Vocaloid Motion Data ")) in.refuse("is not a VMD file");
  in.take(in.field(30).starts_with("Vocaloid Motion Data file") ? 10 : 20);  // The name of the model it was made on.
  Motion motion{path.stem().string()};
  readBoneKeys(in, motion);
  // Each section was added by a later MMD, so a file may end before any of them.
  for (const auto readSection : {readMorphKeys, readCameraKeys, readLightKeys, skipShadowKeys, readIkSwitches})
    if (!in.atEnd()) readSection(in, motion);

  for (auto& [name, keys] : motion.bones) tidyKeys(keys, motion.lastFrame);
  for (auto& [name, keys] : motion.morphs) tidyKeys(keys, motion.lastFrame);
  for (auto& [name, keys] : motion.ikSwitches) tidyKeys(keys, motion.lastFrame);
  tidyKeys(motion.camera, motion.lastFrame);
  tidyKeys(motion.light, motion.lastFrame);
  tidyKeys(motion.visibility, motion.lastFrame);
  return motion;
}

}  // namespace meshkiln::mmd
