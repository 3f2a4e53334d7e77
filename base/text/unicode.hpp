// The encodings of MMD's names. Everything else in meshkiln is UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace meshkiln {

/// A character that is cut short at the end is dropped, and one that cannot be converted becomes "?".
std::string fromCp932(std::string_view bytes);
std::string fromUtf16(std::string_view bytes);
std::string toCp932(std::string_view text);

}  // namespace meshkiln
