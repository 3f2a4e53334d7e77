#include "pipeline/emit/cpp_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace meshkiln {
namespace {

constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile"
    " wchar_t while xor xor_eq ";

/// Macros and global names that a model might well be called, and that a namespace cannot share.
constexpr std::string_view kTakenNames =
    " EOF FILE INFINITY NAN NULL abort abs access alarm basename ceil clock close cos div errno exit exp floor fork"
    " free g3 gamma i386 index j0 j1 kill link linux log main meshkiln nan nice open pause pipe pow raise rand random"
    " read remove rename round select shapoco signal sin sleep socket sqrt stat std stdin stdout sync system tan tee"
    " time times tm unix wait write y0 y1 ";

bool isListed(std::string_view list, std::string_view word) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool isDigit(char c) { return c >= '0' && c <= '9'; }

void appendEscaped(std::string& text, std::string_view bytes) {
  text += '"';
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    // A question mark could start a trigraph.
    if (byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?') {
      text += c;
    } else {
      const auto digit = [byte](int shift) { return static_cast<char>('0' + (byte >> shift & 7)); };
      text += {'\\', digit(6), digit(3), digit(0)};
    }
  }
  text += '"';
}

}  // namespace

std::string toIdentifier(std::string_view name) {
  std::string identifier = name.empty() || isDigit(name[0]) ? "_" : "";
  for (const char c : name) {
    const bool continuesCharacter = (c & 0xC0) == 0x80;
    if (isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
      identifier += c;
    } else if (!continuesCharacter || identifier.empty()) {
      identifier += '_';
    }
  }
  return identifier;
}

std::string toNamespace(std::string_view name) {
  const std::string identifier = toIdentifier(name);
  return isListed(kKeywords, identifier) || isListed(kTakenNames, identifier) ? identifier + '_' : identifier;
}

bool isNamespace(std::string_view text) {
  const size_t end = text.find("::");
  const std::string_view first = text.substr(0, end);
  return toIdentifier(first) == first && !isListed(kKeywords, first) &&
         (end == std::string_view::npos || isNamespace(text.substr(end + 2)));
}

std::string stringLiteral(std::string_view bytes) {
  std::string text;
  appendEscaped(text, bytes);
  return text;
}

std::string floatLiteral(float value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

void appendBytes(std::string& text, std::span<const uint8_t> bytes) {
  constexpr size_t kBytesPerLine = 512;
  const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  text += " =";
  for (size_t start = 0; start == 0 || start < all.size(); start += kBytesPerLine) {
    text += "\n  ";
    appendEscaped(text, all.substr(start, kBytesPerLine));
  }
  text += ";\n";
}

}  // namespace meshkiln
