// Words and numbers from the text formats, at the speed that files of millions of lines need.
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace meshkiln {

/// Lines end in LF, CR LF or CR. Only the members that say so pass a line's end.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : start_(text.data()), at_(start_), end_(start_ + text.size()) {}

  bool atEnd() const { return at_ == end_; }
  char peek() const { return at_ == end_ ? '\n' : *at_; }
  std::string_view rest() const { return {at_, end_}; }
  void skip(size_t count) { at_ += count; }

  /// From 1. It counts from the start, so it is for messages.
  int line() const {
    return 1 + static_cast<int>(std::max(std::count(start_, at_, '\n'), std::count(start_, at_, '\r')));
  }

  /// With `Scanner::joinsLines`, also a backslash and the line's end after it.
  void skipBlanks() {
    while (at_ != end_) {
      if (isBlank(*at_)) {
        ++at_;
      } else if (!(joinsLines && *at_ == '\\' && skipJoint())) {
        return;
      }
    }
  }

  /// Also passes lines' ends.
  void skipSpace() {
    while (at_ != end_ && static_cast<uint8_t>(*at_) <= ' ') ++at_;
  }

  /// Whether only blanks or a comment are left of the line.
  bool atLineEnd() {
    skipBlanks();
    return isLineEnd(peek()) || peek() == '#';
  }

  /// Passes the line's end.
  void nextLine() {
    while (at_ != end_ && !isLineEnd(*at_)) ++at_;
    accept('\r');
    accept('\n');
  }

  bool accept(char letter) {
    if (at_ == end_ || *at_ != letter) return false;
    ++at_;
    return true;
  }

  /// Empty at the line's end.
  std::string_view word() {
    skipBlanks();
    const char* first = at_;
    while (at_ != end_ && static_cast<uint8_t>(*at_) > ' ') ++at_;
    return {first, at_};
  }

  /// Without the blanks around it.
  std::string_view restOfLine() {
    skipBlanks();
    const char* first = at_;
    while (at_ != end_ && !isLineEnd(*at_)) ++at_;
    const char* last = at_;
    while (last != first && isBlank(last[-1])) --last;
    return {first, last};
  }

  /// False, and nothing is taken, if no number comes next.
  bool number(double& value) {
    skipBlanks();
    const char* first = peek() == '+' ? at_ + 1 : at_;
    const fast_float::from_chars_result result = fast_float::from_chars(first, end_, value);
    if (result.ptr == first) return false;
    at_ = result.ptr;
    if (static_cast<uint8_t>(peek()) > ' ') readOddEnding(first, value);
    return true;
  }

  /// A number too large for 18 digits is still too large for any index.
  bool integer(int64_t& value) {
    skipBlanks();
    const bool isNegative = peek() == '-';
    const char *first = isNegative || peek() == '+' ? at_ + 1 : at_, *digit = first;
    constexpr int64_t kLargest = INT64_MAX / 16;
    for (value = 0; digit != end_ && *digit >= '0' && *digit <= '9'; ++digit)
      value = std::min(value * 10 + (*digit - '0'), kLargest);
    if (digit == first) return false;
    if (isNegative) value = -value;
    at_ = digit;
    return true;
  }

  bool joinsLines = false;
  bool takesDecimalCommas = true;  ///< As exporters write them under a European locale.

 private:
  static bool isLineEnd(char letter) { return letter == '\n' || letter == '\r'; }
  static bool isBlank(char letter) { return static_cast<uint8_t>(letter) <= ' ' && !isLineEnd(letter); }

  bool skipJoint();
  /// Takes the fraction after a decimal comma, or the rest of Windows' 1.#QNAN and 1.#INF.
  void readOddEnding(const char* first, double& value);

  const char *start_, *at_, *end_;
};

}  // namespace meshkiln
