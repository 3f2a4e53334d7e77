#include "base/text/byte_size.hpp"

#include <charconv>
#include <cmath>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

uint64_t parseByteSize(std::string_view text) {
  double amount = -1;
  std::string_view unit(std::from_chars(text.begin(), text.end(), amount).ptr, text.end());
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  if (const size_t prefix = unit.empty() ? unit.npos : std::string_view("KMGkmg").find(unit[0]); prefix != unit.npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(prefix % 3 + 1));
    unit.remove_prefix(unit.substr(1) == "iB" ? 2 : 1);
  }
  if (!(amount >= 0 && amount <= 0x1p53) || !(unit.empty() || unit == "B" || unit == "b"))
    throw callError('"' + std::string(text) + "\" is not a size such as 4096, 150K or 1.5M");
  return static_cast<uint64_t>(amount);
}

}  // namespace meshkiln
