#include "staging/timeline.hpp"
#include "meshkiln/diagnostic.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

TEST(Timeline, AClipPlaysAtTheFrameRateWithoutItsLastMoment) {
  const std::vector<Moment> moments = makeTimeline({.fps = 24}, 2.0f, std::nullopt).moments;
  ASSERT_EQ(moments.size(), 48u);
  EXPECT_EQ(moments[12].seconds, 0.5);
  EXPECT_EQ(moments[12].turn, 0);
}

TEST(Timeline, ATurntableRunsItsClipAWholeNumberOfTimes) {
  const std::vector<Moment> moments = makeTimeline({.turntable = true, .frames = 60}, 0.7, std::nullopt).moments;
  EXPECT_EQ(moments[15].turn, 0.25);
  EXPECT_EQ(moments[20].seconds, 0);
  EXPECT_NEAR(moments[59].seconds, 0.7 * 19 / 20, 1e-12);
  EXPECT_EQ(makeTimeline({.turntable = true}, 0.7, 0.25f).moments[119].seconds, 0.25);
  EXPECT_THROW(makeTimeline({}, 1e9, std::nullopt), Error);
}

TEST(Timeline, FramesPerClipSpreadOverAPartOfIt) {
  const Timeline timeline = makeTimeline({.framesPerClip = 4, .start = 1, .end = 3}, 5, std::nullopt);
  ASSERT_EQ(timeline.moments.size(), 4u);
  EXPECT_EQ(timeline.moments[0].seconds, 1);
  EXPECT_EQ(timeline.moments[3].seconds, 2.5);
  EXPECT_EQ(timeline.fps, 2);
  EXPECT_EQ(makeTimeline({.fps = 10, .start = 4.5}, 5, std::nullopt).moments.size(), 5u);
  EXPECT_THROW(makeTimeline({.start = 5}, 5, std::nullopt), Error);
}

}  // namespace
}  // namespace meshkiln::test
