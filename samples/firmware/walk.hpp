// What both programs do with their model. A real one would draw the vertices; these print a checksum of them.
#pragma once

#include "meshkiln/g3.hpp"

namespace g3 = meshkiln::g3;

inline constexpr int kWalkFrames = 4;

/// Of the position and normal of every vertex, in one frame of the clip "Walk".
inline uint32_t checksumOfFrame(const g3::Model& model, int frame, void* poseMemory, g3::mat4f* joints) {
  const g3::Pose pose = g3::poseIn(model, poseMemory);
  g3::evaluatePose(model, model.find(model.clips, "Walk"), 0.47f * static_cast<float>(frame), pose);
  uint32_t checksum = 0;
  g3::forEachPosedPrimitive(model, model.scenes[model.defaultScene], pose, joints, [&](const g3::PosedPrimitive& part) {
    for (uint32_t i = 0; i < part.geometry.vertexCount; ++i) {
      const g3::PosedVertex vertex = part.vertex(i);
      checksum = checksum * 31 + g3::crc32(reinterpret_cast<const unsigned char*>(&vertex), 2 * sizeof(g3::vec3f));
    }
  });
  return checksum;
}
