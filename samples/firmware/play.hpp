#pragma once

#include <cstdint>
#include <new>

#include "board.hpp"
#include "walk.hpp"

/// Shows the frames, and prints the instructions that each took.
inline bool play(const g3::Model& model, void* poseMemory, g3::mat4f* joints) {
  // Made at run time, or its starting values would take as much flash again.
  alignas(g3::Rasterizer<Display>) static unsigned char memory[sizeof(g3::Rasterizer<Display>)];
  auto& screen = *new (memory) g3::Rasterizer<Display>;
  for (int frame = 0; frame < kWalkFrames; ++frame) {
    startCounting();
    const auto send = [](int /*top*/, int rows, const uint16_t* pixels) { sendPixels(pixels, rows * Display::width); };
    if (!drawWalk(screen, model, kSecondsBetweenFrames * static_cast<float>(frame), poseMemory, joints, send))
      return false;
    printNumber(instructionsCounted());
  }
  return true;
}
