// Text from files and their names, made harmless to terminals and logs.
#pragma once

#include <string>
#include <string_view>

namespace meshkiln {

/// Valid UTF-8 on one line: control characters, marks that reorder text and stray bytes become U+FFFD.
std::string printable(std::string_view text);

/// As printable(), and a CI runner that reads commands from its log finds none in it.
std::string printableLine(std::string_view text);

}  // namespace meshkiln
