// Text as other programs encode it. Everything inside meshkiln is UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace meshkiln {

/// A character that is cut short at the end is dropped, and one that cannot be converted becomes "?".
std::string fromCp932(std::string_view bytes);
std::string fromUtf16(std::string_view bytes);
std::string toCp932(std::string_view text);

bool isUtf8(std::string_view text);

/// For formats that do not say how names are encoded: what is not UTF-8 is Windows-1252.
std::string toUtf8(std::string_view text);

/// A whole file that starts with UTF-16's byte order mark, as UTF-8.
std::string fromMarkedUtf16(std::string_view bytes);

/// Of ASCII letters.
std::string lowerCase(std::string_view text);

/// Equal for names that differ only in letter case or in how accents are composed. What is not UTF-8 stays as it is.
std::string foldName(std::string_view name);

}  // namespace meshkiln
