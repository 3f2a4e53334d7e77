#include "base/text/scanner.hpp"

namespace meshkiln {

bool Scanner::skipJoint() {
  const char* after = std::find_if_not(at_ + 1, end_, isBlank);
  if (after == end_ || !isLineEnd(*after)) return false;
  at_ = after;
  nextLine();
  return true;
}

void Scanner::readOddEnding(const char* first, double& value) {
  if (peek() == '#' && at_[-1] == '.') {
    value = std::nan("");
    while (static_cast<uint8_t>(peek()) > ' ' && peek() != ';' && peek() != ',') ++at_;
  } else if (takesDecimalCommas && peek() == ',' && std::find(first, at_, '.') == at_) {
    const fast_float::parse_options commas(fast_float::chars_format::general, ',');
    at_ = fast_float::from_chars_advanced(first, end_, value, commas).ptr;
  }
}

}  // namespace meshkiln
