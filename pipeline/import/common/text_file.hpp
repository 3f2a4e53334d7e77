#pragma once

#include <algorithm>

#include "base/file/input_file.hpp"
#include "base/text/unicode.hpp"

namespace meshkiln {

/// A text file without its byte order mark, and as UTF-8 if it was UTF-16. It may point into the bytes given.
class TextFile {
 public:
  explicit TextFile(Bytes file) : text_(asText(file)) {
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) text_ = converted_ = fromMarkedUtf16(text_);
    if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  }
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  std::string_view text() const { return text_; }

 private:
  std::string converted_;
  std::string_view text_;
};

/// `lower` is in lower case.
inline bool isKeyword(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower,
                            [](char a, char b) { return a == b || (a >= 'A' && a <= 'Z' && a + ('a' - 'A') == b); });
}

}  // namespace meshkiln
