#include <algorithm>

#include "tasks/run/model_list.hpp"
#include "tasks/run/output_pattern.hpp"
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

TEST(ModelNames, NeverClashOrLeaveTheFolder) {
  EXPECT_THAT(nameModels({"a/x.glb", "b/x.glb", "y.glb", "Y.fbx", "z.glb", "z.glb", "...glb"}),
              testing::ElementsAre("a/x", "b/x", "y.glb", "Y.fbx", "z", "z~2", "...glb_"));
}

TEST(OutputPattern, PadsOnlyNumbersAndLeavesBracesInFolders) {
  const Field fields[] = {Field::View, Field::Frame};
  const OutputPattern pattern("{x}/{view:03}_{frame:02d}.png", fields);
  EXPECT_EQ(pattern.expand({.view = "7", .frame = "123"}), "{x}/007_123.png");
  EXPECT_EQ(pattern.expand({.view = "up", .frame = "1"}), "{x}/up_01.png");
  for (const char* text : {"{model}/a.png", "{frames}.png", "{frame.png", "{frame:x}.png"})
    EXPECT_THROW(OutputPattern(text, fields), Error) << text;
}

TEST(OutputPattern, NamesFromAModelStayInTheirFolder) {
  EXPECT_THAT(namesForFiles({"../up", "Rig|Walk", "", "rig_walk", "a\nb"}),
              testing::ElementsAre("_._up", "Rig_Walk", "2", "rig_walk~2", "a\ufffdb"));
}

}  // namespace
}  // namespace meshkiln::test
