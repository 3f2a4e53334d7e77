#include "base/text/base64.hpp"

#include <array>

namespace meshkiln {
namespace {

constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The value of each base64 digit, standard or URL-safe; 64 for other bytes.
constexpr auto kBase64Digits = [] {
  std::array<uint8_t, 256> digits{};
  digits.fill(64);
  for (uint8_t i = 0; i < 64; ++i) digits[static_cast<uint8_t>(kAlphabet[i])] = i;
  digits['-'] = 62;
  digits['_'] = 63;
  return digits;
}();

}  // namespace

std::string encodeBase64(std::span<const uint8_t> bytes) {
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    uint32_t group = 0;
    for (size_t i = at; i < at + 3; ++i) group = group << 8 | (i < bytes.size() ? bytes[i] : 0);
    for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? kAlphabet[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::optional<std::vector<uint8_t>> decodeBase64(std::string_view text) {
  for (int padding = 0; padding < 2 && text.size() % 4 == (4u - padding) % 4 && text.ends_with('='); ++padding)
    text.remove_suffix(1);
  if (text.size() % 4 == 1) return std::nullopt;
  std::vector<uint8_t> bytes((text.size() + 3) / 4 * 3);
  uint32_t seen = 0;
  for (size_t at = 0, out = 0; at < text.size(); at += 4, out += 3) {
    uint32_t group = 0;
    for (size_t i = at; i < at + 4; ++i) {
      const uint32_t digit = i < text.size() ? kBase64Digits[static_cast<uint8_t>(text[i])] : 0;
      seen |= digit;
      group = group << 6 | digit;
    }
    for (size_t i = 0; i < 3; ++i) bytes[out + i] = static_cast<uint8_t>(group >> (16 - 8 * i));
  }
  bytes.resize(text.size() * 3 / 4);
  return seen < 64 ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace meshkiln
