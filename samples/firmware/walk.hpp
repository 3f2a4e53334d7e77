// What both programs do with their model: they draw it walking, and hand each band of rows to a display.
#pragma once

#include "meshkiln/rasterizer.hpp"

namespace g3 = meshkiln::g3;

struct Display : g3::RasterizerSizes {
  static constexpr int width = 240, height = 240;
  static constexpr int bandRows = 12, maxVertices = 1750, maxTriangles = 1400;
};

inline constexpr int kWalkFrames = 4;
inline constexpr float kSecondsBetweenFrames = 0.3f;
inline constexpr g3::vec3f kEye = {1.5f, 1.0f, 1.9f}, kTarget = {0, 0.56f, -0.1f};
inline constexpr float kFovY = 30 * g3::kPi / 180;

/// `send(top, rows, pixels)` gets RGB565 rows. False if the model is too large for `Display`.
template <class Send>
bool drawWalk(g3::Rasterizer<Display>& screen, const g3::Model& model, float seconds, void* poseMemory,
              g3::mat4f* joints, Send send) {
  const g3::Pose pose = g3::poseIn(model, poseMemory);
  g3::evaluatePose(model, model.find(model.clips, "Walk"), seconds, pose);

  screen.setPerspectiveProjection(kFovY, 0, 1);
  screen.setClearColor(0xFF203040);
  screen.beginScene();
  screen.lookAt(kEye, kTarget, {0, 1, 0});
  screen.putModel(model, pose, joints);
  screen.render(send);
  return screen.trianglesDropped() == 0;
}
