#include "base/text/printable.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace meshkiln {
namespace {

/// The character at the start of `text`, and its length in bytes. It is 0 where the bytes are not UTF-8.
std::pair<char32_t, size_t> firstCharacterOf(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return {lead, 1};
  if (length == 1 || length > 4) return {0, 1};
  char32_t character = lead & (0x7fu >> length);
  for (size_t i = 1; i < length; ++i) {
    if (i == text.size() || (text[i] & 0xc0) != 0x80) return {0, i};
    character = character << 6 | (text[i] & 0x3fu);
  }
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool isSurrogate = character >= 0xd800 && character < 0xe000;
  return {character < kLeast[length] || character > 0x10ffff || isSurrogate ? 0 : character, length};
}

bool isHarmless(char32_t c) {
  const bool isControl = c < ' ' || (c >= 0x7f && c < 0xa0);
  const bool breaksOrReorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return !isControl && !breaksOrReorders && c != 0xfffe && c != 0xffff;  // XML has no place for the last two.
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const auto [character, length] = firstCharacterOf(text);
    line += isHarmless(character) ? text.substr(0, length) : "\ufffd";
    text.remove_prefix(length);
  }
  return line;
}

std::string printableLine(std::string_view text) {
  std::string line = printable(text);
  // GitHub obeys "::" at the start of a line and "##[" anywhere, and Azure "##vso[" anywhere.
  const size_t start = std::min(line.find_first_not_of(' '), line.size());
  if (line.compare(start, 2, "::") == 0) line.insert(0, "./");
  for (const std::string_view command : {"##[", "##vso["})
    for (size_t at = line.find(command); at != std::string::npos; at = line.find(command, at + 1))
      line.insert(at + 2, " ");
  return line;
}

}  // namespace meshkiln
