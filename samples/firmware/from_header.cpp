#include "board.hpp"
#include "creature.hpp"
#include "walk.hpp"

alignas(float) static unsigned char poseMemory[creature::poseBytes];
static g3::mat4f joints[creature::maxJoints];

bool run() {
  for (int frame = 0; frame < kWalkFrames; ++frame)
    printHex(checksumOfFrame(creature::model, frame, poseMemory, joints));
  return true;
}
