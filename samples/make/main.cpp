// Writes windmill.glb and creature.glb into a folder.
#include <cstdio>

#include "samples/make/samples.hpp"

int main(int argc, char** argv) {
  using namespace meshkiln::samples;
  if (argc != 2) {
    std::fputs("usage: make_samples FOLDER\n", stderr);
    return 2;
  }
  writeGlb(makeWindmill(), std::filesystem::path(argv[1]) / "windmill.glb");
  writeGlb(makeCreature(), std::filesystem::path(argv[1]) / "creature.glb");
}
