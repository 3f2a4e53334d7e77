#include <cmath>

#include "pipeline/optimize/shape.hpp"
#include "samples/make/clay.hpp"
#include "samples/make/creature_rig.hpp"
#include "samples/make/samples.hpp"
#include "samples/make/shapes.hpp"

namespace meshkiln::samples {
namespace {

enum CreatureMaterial { kHide, kGloss, kGlint };

const colorf kIvory = rgb(0xfff1d0), kCoral = rgb(0xff7448), kAmber = rgb(0xffbb45), kInk = rgb(0x1b1626);

Clay creatureClay() {
  Clay clay{{
      {kHips, {0, 0.34f, 0.02f}, 0.19f, {0, 0.4f, 0.02f}, 0.185f},
      {kChest, {0, 0.5f, 0.02f}, 0.145f, {0, 0.62f, 0.03f}, 0.11f},
      {kHead, {-0.03f, 0.85f, 0.05f}, 0.2f, {0.03f, 0.85f, 0.05f}, 0.2f},
      {kHead, {-0.05f, 0.77f, 0.21f}, 0.105f, {0.05f, 0.77f, 0.21f}, 0.105f},
      {kTail1, restPosition(kTail1), 0.125f, restPosition(kTail2), 0.075f},
      {kTail2, restPosition(kTail2), 0.07f, restPosition(kTail3), 0.043f},
      {kTail3, restPosition(kTail3), 0.04f, {0, 0.32f, -0.62f}, 0.022f},
  }};
  for (const float side : {1.0f, -1.0f}) {
    const auto at = [side](Joint joint) { return restPosition(limb(joint, side)); };
    clay.lumps.insert(clay.lumps.end(), {{limb(kThigh, side), at(kThigh), 0.1f, at(kShin), 0.07f},
                                         {limb(kShin, side), at(kShin), 0.06f, at(kFoot), 0.053f},
                                         {limb(kFoot, side), at(kFoot), 0.052f, {side * 0.16f, 0.055f, 0.085f}, 0.056f},
                                         {limb(kArm, side), at(kArm), 0.043f, {side * 0.275f, 0.48f, 0.14f}, 0.041f}});
  }
  return clay;
}

colorf hideColor(vec3f position, vec3f normal) {
  const vec3f mirrored{std::fabs(position.x), position.y, position.z};
  colorf color = mix(rgb(0x3fc7a8), rgb(0x168a9a), ease(-0.2f, 1, normal.y * 0.6f - normal.z * 0.7f));
  color = mix(color, rgb(0x9be6c0), ease(0.17f, 0.08f, length((position - vec3f{0, 0.73f, 0.3f}) * vec3f{0.8f, 1, 1})));
  const float belly = ease(0.175f, 0.15f, length((position - vec3f{0, 0.39f, 0.19f}) * vec3f{1.25f, 0.75f, 0.7f}));
  color = mix(color, mix(rgb(0xffecb3), rgb(0xf3c777), ease(0.3f, 1, std::sin(position.y * 85))), belly);
  return mix(color, rgb(0xff8f94), 0.9f * ease(0.055f, 0.02f, length(mirrored - vec3f{0.18f, 0.785f, 0.175f})));
}

/// How far a grin moves the face: it lifts the cheeks and the corners of the mouth.
vec3f grinOffset(vec3f position) {
  const float side = std::copysign(1.0f, position.x);
  return vec3f{0.016f * side, 0.026f, 0} * ease(0.12f, 0, length(position - vec3f{0.14f * side, 0.745f, 0.24f}));
}

class CreatureBuilder {
 public:
  Mesh build() {
    Primitive body = clay_.surface({-0.36f, -0.05f, -0.7f}, {0.36f, 1.12f, 0.4f}, 0.018f);
    for (size_t i = 0; i < body.positions.size(); ++i)
      body.colors.push_back(hideColor(body.positions[i], body.normals[i]));
    attach(kHide, body, {});
    addSmile();
    addCrest();
    for (const float side : {1.0f, -1.0f}) {
      addEye(side);
      addHornAndClaws(side);
      addWing(side);
      addSpots(side);
    }
    return mesh_;
  }

 private:
  /// +Z points out of the body, near `point`.
  mat4f onBody(vec3f point) const { return facing(clay_.project(point), clay_.normal(clay_.project(point))); }

  /// The solid follows `joint`, or else the body beneath it. It shuts to the line through `eye` in a blink.
  void attach(int material, Primitive solid, colorf color, int joint = kNone, const mat4f* eye = nullptr) {
    clay_.bind(solid);
    if (joint != kNone) solid.joints.assign(solid.joints.size(), joint);
    solid.uvs[0].clear();
    solid.targets.resize(2);
    for (uint32_t vertex = 0; vertex < solid.positions.size(); ++vertex) {
      const auto move = [&](CreatureMorph morph, vec3f offset) {
        solid.targets[morph].vertices.push_back(vertex);
        solid.targets[morph].positions.push_back(offset);
      };
      if (eye != nullptr) {
        const vec3f local = affineInverse(*eye).transformPoint(solid.positions[vertex]);
        const float sunk = color == kInk ? 0.5f * local.z : 0.05f;  // Only the dark rim stays in sight.
        move(kBlink, eye->transformDir({0, -0.87f * local.y - 5 * local.x * local.x, -sunk}));
      } else if (const vec3f offset = grinOffset(solid.positions[vertex]); length(offset) > 0) {
        move(kGrin, offset);
      }
    }
    add(mesh_, material, std::move(solid), color);
  }

  void addEye(float side) {
    const mat4f eye = onBody({side * 0.115f, 0.895f, 0.23f});
    const auto layer = [&](int material, vec3f centre, vec3f radii, colorf color) {
      attach(material, placed(eye * mat4f::translation(centre), ellipsoid(radii, radii.x > 0.02f ? 10 : 5)), color,
             kHead, &eye);
    };
    layer(kGloss, {0, 0, -0.005f}, {0.06f, 0.071f, 0.019f}, kInk);
    layer(kGloss, {0, -0.002f, -0.006f}, {0.055f, 0.065f, 0.028f}, rgb(0xffffff));
    layer(kGloss, {-side * 0.009f, -0.003f, 0.006f}, {0.041f, 0.05f, 0.021f}, rgb(0x7a3f1c));
    layer(kGloss, {-side * 0.011f, -0.001f, 0.012f}, {0.031f, 0.039f, 0.018f}, rgb(0x120d18));
    layer(kGlint, {-0.013f - side * 0.009f, 0.019f, 0.026f}, {0.012f, 0.013f, 0.005f}, rgb(0xffffff));
    layer(kGlint, {0.012f - side * 0.009f, -0.018f, 0.027f}, {0.006f, 0.006f, 0.003f}, rgb(0xffffff));
    attach(kHide, placed(onBody({side * 0.045f, 0.82f, 0.32f}), ellipsoid({0.012f, 0.009f, 0.005f}, 4)), rgb(0x14545c));
  }

  void addSmile() {
    const auto lip = [this](float t) {
      const float across = 2 * t - 1;
      return clay_.project(around(across * 0.95f, 0.16f, 0.728f + 0.026f * across * across) + vec3f{0, 0, 0.16f});
    };
    const auto radius = [](float t) { return 0.0065f * std::pow(std::sin(t * 3.1f + 0.02f), 0.3f); };
    attach(kHide, tube(24, lip, radius, {0, 1, 0}), rgb(0x123f48));
    for (const float t : {0.27f, 0.73f})
      attach(kGloss, placed(onBody(lip(t)) * mat4f::translation(0, -0.011f, 0), ellipsoid({0.012f, 0.014f, 0.006f}, 5)),
             rgb(0xffffff));
  }

  void addHornAndClaws(float side) {
    const vec3f root = clay_.project({side * 0.125f, 1.02f, 0.03f});
    const auto curve = [&](float t) {
      return root + vec3f{side * 0.06f * t, 0.16f * t - 0.03f * t * t - 0.02f, -0.06f * t * t};
    };
    const auto taper = [](float t) { return 0.042f * std::pow(1.0001f - t, 0.6f); };
    attach(kGloss, tube(10, curve, taper, {0, 0, 1}), kIvory, kHead);
    for (const float toe : {-1.0f, 0.0f, 1.0f}) {
      attach(kGloss,
             placed(onBody({side * 0.163f + toe * 0.04f, 0.035f, 0.14f}), ellipsoid({0.015f, 0.014f, 0.023f}, 4)),
             kIvory, limb(kFoot, side));
      attach(kGloss,
             placed(onBody({side * (0.31f - toe * 0.02f), 0.455f, 0.165f + toe * 0.026f}),
                    ellipsoid({0.009f, 0.009f, 0.015f}, 3)),
             kIvory, limb(kArm, side));
    }
  }

  void addCrest() {
    const vec3f kPlates[] = {{1.07f, 0.06f, 0.05f},   {1.04f, -0.06f, 0.07f}, {0.95f, -0.15f, 0.07f},
                             {0.82f, -0.17f, 0.055f}, {0.6f, -0.13f, 0.055f}, {0.5f, -0.19f, 0.07f},
                             {0.41f, -0.27f, 0.07f},  {0.33f, -0.37f, 0.06f}, {0.3f, -0.46f, 0.045f},
                             {0.33f, -0.54f, 0.035f}};
    for (const auto& [y, z, size] : kPlates) {
      Primitive plate = ellipsoid({size * 0.35f, size * 0.8f, size}, 6);
      for (vec3f& position : plate.positions) {
        plate.colors.push_back(mix(kCoral, kAmber, ease(0.2f, 1, position.z / size)));
        position.y *= 1 - 0.45f * position.z / size;
      }
      const mat4f place = onBody({0, y, z});
      attach(kHide,
             placed(mat4f::fromColumns({1, 0, 0}, cross(place.column(2), {1, 0, 0}), place.column(2), place.column(3)),
                    plate),
             {}, y > 0.7f ? kHead : kNone);
    }
  }

  void addWing(float side) {
    const int joint = limb(kWing, side);
    const mat4f place =
        mat4f::translation(restPosition(joint)) * mat4f::scaling(side, 1, 1) * mat4f::rotation(0.6f, {0, 1, 0});
    const vec3f wrist{0.17f, 0.15f, 0};
    const vec3f tips[] = {{0.39f, 0.13f, -0.02f}, {0.31f, -0.02f, -0.03f}, {0.17f, -0.07f, -0.03f}, {0, -0.04f, 0}};
    const auto bone = [&](vec3f from, vec3f to, float radius) {
      const auto path = [&](float t) { return lerp(from, to, t); };
      attach(kHide, placed(place, tube(2, path, [&](float t) { return radius * (1 - 0.55f * t); }, {0, 0, 1})),
             rgb(0x1c9c9c), joint);
    };
    bone({0, 0, 0}, wrist, 0.027f);
    attach(kHide, placed(place * mat4f::translation(wrist), ellipsoid({0.018f, 0.018f, 0.018f}, 4)), rgb(0x1c9c9c),
           joint);
    for (int i = 0; i < 3; ++i) {
      bone(wrist, tips[i], i == 0 ? 0.015f : 0.01f);
      Primitive web = sheet(6, 3, [&](float u, float v) {
        return lerp(wrist, lerp(tips[i], tips[i + 1], u), v * (1 - 0.2f * std::sin(u * g3::kPi)));
      });
      for (const vec2f& uv : web.uvs[0]) web.colors.push_back(mix(kCoral, kAmber, uv.y * uv.y));
      attach(kHide, placed(place, web), {}, joint);
    }
  }

  void addSpots(float side) {
    const vec4f kSpots[] = {{0.2f, 0.93f, -0.03f, 0.022f},  {0.22f, 0.87f, -0.04f, 0.014f},
                            {0.17f, 0.91f, -0.09f, 0.016f}, {0.25f, 0.3f, -0.02f, 0.021f},
                            {0.24f, 0.25f, 0.03f, 0.013f},  {0.1f, 0.33f, -0.27f, 0.018f}};
    for (const auto& [x, y, z, radius] : kSpots)
      attach(kHide, placed(onBody({side * x, y, z}), ellipsoid({radius, radius, 0.004f}, 5)), rgb(0x9be6c0));
  }

  const Clay clay_ = creatureClay();
  Mesh mesh_{.name = "Creature", .morphs = {{"Blink"}, {"Grin"}}};
};

}  // namespace

Document makeCreature() {
  Document document{.meshes = {CreatureBuilder().build()},
                    .materials = {{"Hide", {.metallic = 0, .roughness = 0.5f, .doubleSided = true}},
                                  {"Gloss", {.metallic = 0, .roughness = 0.2f}},
                                  {"Glint", {.metallic = 0, .emissive = {1, 1, 1}}}}};
  addCreatureRig(document);
  shape(document, {.weld = true, .cacheOrder = true, .keyError = 1e-4f}, {});
  return document;
}

}  // namespace meshkiln::samples
