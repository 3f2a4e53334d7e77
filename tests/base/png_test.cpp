#include <algorithm>
#include <bit>
#include <random>

#include "base/encode/png.hpp"
#include "base/file/input_file.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

/// Runs of every length between small steps and a few large ones, and rows that repeat.
template <class Pixel>
Plane<Pixel> patchyPlane(int width, int height) {
  std::mt19937 random(5);
  Plane<Pixel> plane;
  plane.resize(width, height);
  const std::span bytes(reinterpret_cast<uint8_t*>(plane.pixels.data()), plane.bytes().size());
  const size_t rowBytes = sizeof(Pixel) * static_cast<size_t>(width);
  for (size_t i = 0, flat = 0; i < bytes.size(); ++i) {
    if (flat == 0 && random() % 16 == 0) flat = random() % (random() % 32 == 0 ? 3 * rowBytes : 300);
    const size_t step = flat > 0 ? 0 : random() % 8 == 0 ? random() : random() % 9 - 4;
    bytes[i] = static_cast<uint8_t>((i < rowBytes ? 0 : bytes[i - rowBytes]) + step);
    flat -= flat > 0 ? 1 : 0;
  }
  return plane;
}

TEST(Png, EveryKindOfPlaneIsReadBack) {
  const ScratchDir dir;
  std::vector<std::string> command{
      "/usr/bin/python3", "-c",
      "import sys, numpy; from PIL import Image\n"
      "for image in map(Image.open, sys.argv[1:]):\n"
      "  sys.stdout.buffer.write(numpy.array(image).astype('<u2' if image.mode[0] == 'I' else 'u1').tobytes())"};
  std::string wanted;
  const auto add = [&](const auto& plane) {
    command.push_back(dir.write(std::to_string(command.size()) + ".png", encodePng(plane)));
    wanted += asText(plane.bytes());
  };
  for (const auto& [width, height] : {std::pair{1, 7}, {3, 5}, {64, 40}, {1031, 70}}) {
    add(patchyPlane<Rgba8>(width, height));
    add(patchyPlane<Rgb8>(width, height));
    add(patchyPlane<uint8_t>(width, height));
    add(patchyPlane<uint16_t>(width, height));
  }
  const RunResult read = runProgram(command);
  EXPECT_TRUE(read.out == wanted) << read.err;
}

TEST(Png, AnEmptyFrameIsTinyAndNoiseHardlyGrows) {
  Plane<Rgba8> image;
  image.resize(512, 256);
  std::ranges::fill(image.pixels, Rgba8{});
  EXPECT_LT(encodePng(image).size(), image.bytes().size() / 300);
  std::mt19937 random(1);
  for (Rgba8& pixel : image.pixels) pixel = std::bit_cast<Rgba8>(static_cast<uint32_t>(random()));
  EXPECT_LT(encodePng(image).size(), image.bytes().size() * 101 / 100);
}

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
