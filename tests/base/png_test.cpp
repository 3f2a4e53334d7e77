#include <algorithm>
#include <bit>
#include <random>

#include "base/encode/png.hpp"
#include "base/file/input_file.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

TEST(Png, PillowReadsBackEveryPixel) {
  const ScratchDir dir;
  std::mt19937 random(3);
  for (const auto& [width, height] : {std::pair{1, 1}, {333, 901}, {16384, 9}}) {
    Plane<Rgba8> image;
    image.resize(width, height);
    // Noise, which does not compress, then strips that repeat.
    for (size_t i = 0; i < image.pixels.size(); ++i)
      image.pixels[i] =
          i < image.pixels.size() / 3 ? std::bit_cast<Rgba8>(static_cast<uint32_t>(random())) : Rgba8{1, 2, 3, 4};
    const RunResult read = runProgram({"/usr/bin/python3", "-c",
                                       "import sys; from PIL import Image; Image.open(sys.argv[1]).verify(); "
                                       "sys.stdout.buffer.write(Image.open(sys.argv[1]).tobytes())",
                                       dir.write("a.png", encodePng(image))});
    EXPECT_TRUE(std::ranges::equal(asBytes(read.out), image.bytes())) << width << ' ' << read.err;
  }
}

}  // namespace
}  // namespace meshkiln::test
