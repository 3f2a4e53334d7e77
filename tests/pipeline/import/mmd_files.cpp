#include "tests/pipeline/import/mmd_files.hpp"

#include "base/text/unicode.hpp"

namespace meshkiln::test {
namespace {

struct Writer {
  std::string bytes;

  template <class... Values>
  Writer& put(const Values&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return *this;
  }

  /// In CP932, cut or padded as MMD does it.
  Writer& field(const std::string& text, size_t size) {
    bytes += (toCp932(text) + '\0' + std::string(size, '\xFD')).substr(0, size);
    return *this;
  }

  /// A PMX name in UTF-8, with no English one.
  Writer& names(const std::string& text) {
    put(static_cast<uint32_t>(text.size())).bytes += text;
    return put(0);
  }
};

struct LegBone {
  const char* name;
  int8_t parent;
  vec3f position;
};

constexpr LegBone kLegBones[] = {{"センター", -1, {0, 10, 0}},
                                 {"左足", 0, {1, 10, 0}},
                                 {"左ひざ", 1, {1, 5.5f, -0.1f}},
                                 {"左足首", 2, {1, 1, 0}},
                                 {"右足", 0, {-1, 10, 0}},
                                 {"右ひざ", 4, {-1, 5.5f, -0.1f}},
                                 {"右足首", 5, {-1, 1, 0}},
                                 {"左足ＩＫ", -1, {1, 1, 0}},
                                 {"右足ＩＫ", -1, {-1, 1, 0}},
                                 {"影", -1, {0, 0, 0}},
                                 {"腕捩りの先の補助ボーン", -1, {0, 0, 0}}};
constexpr int kLeftGoal = 7, kRightGoal = 8, kShadow = 9;

/// Clockwise from the front, which is -Z.
constexpr vec3f kLegCorners[] = {{0, 5, -1}, {1, 6, -1}, {2, 5, -1}};

void putPmxBone(Writer& out, int index) {
  const LegBone& bone = kLegBones[index];
  const bool isGoal = index == kLeftGoal || index == kRightGoal;
  out.names(bone.name).put(bone.position, bone.parent, 0,
                           uint16_t(isGoal             ? 0x20
                                    : index == kShadow ? 0x100
                                                       : 0),
                           vec3f{});
  if (index == kShadow) out.put(int8_t{2}, -0.5f);
  if (!isGoal) return;
  const int8_t ankle = index == kLeftGoal ? 3 : 6;
  out.put(ankle, 40, 2.0f, 2, int8_t(ankle - 1), true, vec3f{-g3::kPi, 0, 0}, vec3f{-0.0087f, 0, 0}, int8_t(ankle - 2),
          false);
}

}  // namespace

std::string legsPmx() {
  Writer out{"PMX "};
  out.put(2.1f, std::array<uint8_t, 9>{8, 1, 0, 1, 1, 1, 1, 1, 1}).names("脚").names("").put(3);
  for (const vec3f& corner : kLegCorners)
    out.put(corner, vec3f{0, 0, -1}, vec2f{}, uint8_t{3}, int8_t{1}, int8_t{2}, 0.25f, vec3f{1, 5.5f, 0},
            vec3f{1, 7, 0}, vec3f{1, 4, 0}, 1.0f);
  out.put(3, std::array<uint8_t, 3>{0, 1, 2}, 0, 1);
  out.names("肌").put(colorf{1, 0, 0, 1}, vec3f{}, 5.0f, vec3f{0.5f, 0, 0}, uint8_t{0x10}, colorf{0, 0, 1, 1}, 2.0f);
  out.put(int8_t{-1}, int8_t{-1}, uint8_t{0}, true, uint8_t{0}, 0, 3, int(std::size(kLegBones)));
  for (int bone = 0; bone < std::ssize(kLegBones); ++bone) putPmxBone(out, bone);
  out.put(3).names("あ").put(uint8_t{0}, uint8_t{1}, 1, uint8_t{1}, vec3f{0, 0, -2});
  out.names("上").put(uint8_t{0}, uint8_t{2}, 1, int8_t{kShadow}, vec3f{0, 4, 0}, quatf::identity());
  out.names("両方").put(uint8_t{0}, uint8_t{0}, 2, int8_t{0}, 0.5f, int8_t{1}, 1.0f);
  return out.put(0, 0, 0).bytes;
}

std::string legsPmd() {
  Writer out{"Pmd"};
  out.put(1.0f).field("脚", 20).field("", 256).put(3);
  for (const vec3f& corner : kLegCorners)
    out.put(corner, vec3f{0, 0, -1}, vec2f{}, int16_t{1}, int16_t{2}, uint8_t{25}, false);
  out.put(3, std::array<uint16_t, 3>{0, 1, 2}, 1, colorf{1, 0, 0, 1}, 5.0f, vec3f{}, vec3f{0.5f, 0, 0}, uint8_t{0},
          true, 3);
  out.field("skin.tga*shine.spa", 20).put(uint16_t(std::size(kLegBones)));
  for (const LegBone& bone : kLegBones)
    out.field(bone.name, 20).put(int16_t{bone.parent}, int16_t{0}, uint8_t{1}, int16_t{0}, bone.position);
  out.put(uint16_t{2});
  for (const int16_t ankle : {3, 6})
    out.put(int16_t(ankle == 3 ? kLeftGoal : kRightGoal), ankle, uint8_t{2}, uint16_t{40}, 0.5f, int16_t(ankle - 1),
            int16_t(ankle - 2));
  out.put(uint16_t{2})
      .field("base", 20)
      .put(1, uint8_t{0}, 1, kLegCorners[1])
      .field("あ", 20)
      .put(1, uint8_t{1}, 0, vec3f{0, 0, -2});
  return out.put(uint8_t{0}, uint8_t{0}, 0).bytes;
}

std::string vmdOf(const VmdKeys& keys) {
  Writer out;
  out.field("Vocaloid Motion Data 0002", 30).field("", 20).put(int(keys.bones.size()));
  for (const VmdBoneKey& key : keys.bones) {
    std::array<uint8_t, 64> curves{};
    for (size_t i = 0; i < 4; ++i) curves[16 + 4 * i] = key.curve[i];
    out.field(key.name, 15).put(key.frame, key.translation, key.rotation, curves);
  }
  out.put(int(keys.morphs.size()));
  for (const VmdValueKey& key : keys.morphs) out.field(key.name, 15).put(key.frame, key.value);
  out.put(int(keys.camera.size()));
  for (const VmdCameraKey& key : keys.camera)
    out.put(key.frame, key.distance, key.target, key.angles, std::array<uint8_t, 24>{}, key.fovDegrees, false);
  out.put(0, 0, int(keys.ikSwitches.size()));
  for (const VmdValueKey& key : keys.ikSwitches) out.put(key.frame, true, 1).field(key.name, 20).put(key.value != 0);
  return out.bytes;
}

}  // namespace meshkiln::test
