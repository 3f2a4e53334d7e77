#include "creature.hpp"
#include "play.hpp"

alignas(float) static unsigned char poseMemory[creature::poseBytes];
static g3::mat4f joints[creature::maxJoints];

bool run() { return play(creature::model, poseMemory, joints); }
