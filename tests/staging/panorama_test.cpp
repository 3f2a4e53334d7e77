#include "staging/panorama.hpp"
#include "meshkiln/diagnostic.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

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
