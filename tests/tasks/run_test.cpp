#include <algorithm>
#include <bit>
#include <random>

#include "base/encode/png.hpp"
#include "base/file/input_file.hpp"
#include "meshkiln/diagnostic.hpp"
#include "staging/panorama.hpp"
#include "staging/timeline.hpp"
#include "tasks/run/model_list.hpp"
#include "tasks/run/shard.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

TEST(Shard, EveryFrameHasOneShardAndSharesDifferByAtMostOne) {
  for (const size_t models : {1, 2, 3, 7, 40}) {
    for (const int frames : {1, 2, 5, 36}) {
      for (const int count : {1, 2, 3, 8, 50}) {
        std::vector<int> shares(count);
        for (size_t model = 0; model < models; ++model) {
          int next = 0;
          for (int index = 0; index < count; ++index) {
            const Shard shard{index, count};
            const FrameRange range = shard.framesOf(model, models, frames);
            if (range.first == range.end) continue;
            ASSERT_TRUE(shard.touches(model, models));
            ASSERT_EQ(std::exchange(next, range.end), range.first);
            shares[index] += range.end - range.first;
          }
          ASSERT_EQ(next, frames);
        }
        ASSERT_LE(std::ranges::max(shares) - std::ranges::min(shares), 1);
      }
    }
  }
}

TEST(Timeline, AClipPlaysAtTheFrameRateWithoutItsLastMoment) {
  const std::vector<Moment> moments = makeTimeline({.fps = 24}, 2.0f, std::nullopt);
  ASSERT_EQ(moments.size(), 48u);
  EXPECT_EQ(moments[12].seconds, 0.5);
  EXPECT_EQ(moments[12].turn, 0);
}

TEST(Timeline, ATurntableRunsItsClipAWholeNumberOfTimes) {
  const std::vector<Moment> moments = makeTimeline({.turntable = true, .frames = 60}, 0.7, std::nullopt);
  EXPECT_EQ(moments[15].turn, 0.25);
  EXPECT_EQ(moments[20].seconds, 0);
  EXPECT_NEAR(moments[59].seconds, 0.7 * 19 / 20, 1e-12);
  EXPECT_EQ(makeTimeline({.turntable = true}, 0.7, 0.25f)[119].seconds, 0.25);
  EXPECT_THROW(makeTimeline({}, 1e9, std::nullopt), Error);
}

TEST(ModelNames, NeverClashOrLeaveTheFolder) {
  EXPECT_THAT(nameModels({"a/x.glb", "b/x.glb", "y.glb", "Y.fbx", "z.glb", "z.glb", "...glb"}),
              testing::ElementsAre("a/x", "b/x", "y.glb", "Y.fbx", "z", "z~2", "...glb_"));
}

TEST(Png, PillowReadsBackEveryPixel) {
  const ScratchDir dir;
  std::mt19937 random(3);
  for (const auto& [width, height] : {std::pair{1, 1}, {333, 901}, {16384, 9}}) {
    render::Image image;
    image.resize(width, height);
    // Noise, which does not compress, then strips that repeat.
    for (size_t i = 0; i < image.pixels.size(); ++i)
      image.pixels[i] = i < image.pixels.size() / 3 ? std::bit_cast<render::Rgba8>(static_cast<uint32_t>(random()))
                                                    : render::Rgba8{1, 2, 3, 4};
    const RunResult read = runProgram({"/usr/bin/python3", "-c",
                                       "import sys; from PIL import Image; Image.open(sys.argv[1]).verify(); "
                                       "sys.stdout.buffer.write(Image.open(sys.argv[1]).tobytes())",
                                       dir.write("a.png", encodePng(image))});
    EXPECT_TRUE(std::ranges::equal(asBytes(read.out), image.bytes())) << width << ' ' << read.err;
  }
}

TEST(Panorama, EveryTruncationIsRefused) {
  const ScratchDir dir;
  using namespace std::string_literals;
  const std::string row = "\2\2\0\10\x88\x80\x88\x40\x84\1\4\1\2\3\4\x88\x81"s;
  const std::string whole = "#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 2 +X 8\r\n" + row + row;
  EXPECT_NE(loadEnvironment(dir.write("sky.hdr", whole)), nullptr);
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THROW(loadEnvironment(dir.write("sky.hdr", whole.substr(0, size))), Error) << size;
  EXPECT_THROW(loadEnvironment(dir.write("sky.hdr", "#?RADIANCE\n\n-Y 99999 +X 99999\n")), Error);
}

}  // namespace
}  // namespace meshkiln::test
