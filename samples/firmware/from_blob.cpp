#include <iterator>

#include "play.hpp"

// The blob could as well lie in a flash partition of its own, and be replaced without this program.
asm(".pushsection .rodata\n.balign 4\nblobStart: .incbin \"" BLOB_PATH "\"\nblobEnd:\n.popsection");
extern "C" const unsigned char blobStart[], blobEnd[];

alignas(float) static unsigned char poseMemory[2048];
static g3::mat4f joints[16];

bool run() {
  const g3::BlobView blob = g3::openBlob(blobStart, blobEnd - blobStart);
  if (!blob) print(describe(blob.status));
  if (!blob || poseBytes(blob.model) > sizeof poseMemory || maxJointCount(blob.model) > std::size(joints)) return false;
  return play(blob.model, poseMemory, joints);
}
