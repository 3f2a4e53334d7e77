// Facts about JSON text that a parser does not give.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/item.hpp"

namespace meshkiln {

struct JsonOutline {
  size_t depth = 0;
  size_t values = 0;
  std::vector<std::string_view> hugeNumbers;  ///< Too large for a double. They point into the text.
};

/// Measures any text, valid or not, in one quick pass that allocates next to nothing.
JsonOutline outlineJson(std::string_view text);

struct JsonSyntaxError {
  std::string message;
  int line;
};

/// Throws a JsonSyntaxError. A byte order mark is skipped.
Json parseJson(std::string_view text);

/// Ends in a newline. Bytes that are not UTF-8 become U+FFFD. An `indent` of -1 gives one line.
std::string jsonText(const Json& value, int indent = 2);

/// Throws a JsonSyntaxError if an object in valid JSON has a key twice. A parser would keep only the last.
void refuseRepeatedKeys(std::string_view text);

/// For each pointer, the line of its value in valid JSON, or of the nearest enclosing value if it has none.
std::vector<int> linesOf(std::string_view text, std::span<const std::string> pointers);

}  // namespace meshkiln
