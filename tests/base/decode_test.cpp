#include <algorithm>

#include "base/image/decode.hpp"

#include "meshkiln/diagnostic.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

using namespace std::string_literals;

std::string withWords(std::string bytes, std::initializer_list<std::pair<size_t, uint32_t>> words) {
  for (const auto& [at, word] : words) std::memcpy(&bytes[at], &word, sizeof word);
  return bytes;
}

/// Two pixels wide and one high.
std::string ddsFile(const std::string& fourCc, const std::string& data) {
  return withWords(("DDS " + std::string(124, 0)).replace(84, 4, fourCc), {{12, 1}, {16, 2}, {80, 4}}) + data;
}

TEST(DecodeImage, ReadsDdsBmpAndTgaAndRefusesThemCutShort) {
  const std::string redToBlue = "\x00\xf8\x1f\x00\x08\0\0\0"s;  // Red, then a third of the way to blue.
  const std::string bmp =
      withWords("BM" + std::string(52, 0), {{10, 54}, {14, 40}, {18, 2}, {22, 1}, {26, 1 | 24 << 16}});
  const std::pair<std::string, std::vector<uint8_t>> cases[] = {
      {ddsFile("DXT1", redToBlue), {255, 0, 0, 255, 170, 0, 85, 255}},
      {ddsFile("DXT1", "\x1f\x00\x00\xf8\x0c\0\0\0"s), {0, 0, 255, 255, 0, 0, 0, 0}},
      {ddsFile("DXT3", "\x5f\0\0\0\0\0\0\0"s + redToBlue), {255, 0, 0, 255, 170, 0, 85, 85}},
      {ddsFile("DXT5", "\x46\x00\x10\0\0\0\0\0"s + redToBlue), {255, 0, 0, 70, 170, 0, 85, 60}},
      {withWords(ddsFile("none", "\x00\xf8\xe0\x07"s), {{80, 0x40}, {88, 16}, {92, 0xf800}, {96, 0x7e0}, {100, 0x1f}}),
       {255, 0, 0, 255, 0, 255, 0, 255}},
      {bmp + "\1\2\3\4\5\6", {3, 2, 1, 255, 6, 5, 4, 255}},
      {"\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x08\1\2\3\4\5\6\7\x08"s, {3, 2, 1, 4, 7, 6, 5, 8}},
  };
  for (const auto& [file, pixels] : cases) {
    EXPECT_TRUE(std::ranges::equal(decodeImage(asBytes(file)).bytes(), pixels));
    for (size_t length = 0; length < file.size(); ++length)
      EXPECT_THROW(decodeImage(asBytes(file).first(length)), Error) << length << " of " << file.size();
  }
}

}  // namespace
}  // namespace meshkiln::test
