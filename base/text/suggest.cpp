#include "base/text/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace meshkiln {
namespace {

/// Levenshtein's, ignoring ASCII letter case.
size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + ((letter | 32) == (b[i - 1] | 32) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggestSpelling(std::string_view word, std::span<const std::string_view> known) {
  word = word.substr(0, 200);
  const auto distance = [&](std::string_view name) { return editDistance(word, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) * 2 <= std::max(word.size(), nearest->size()))
    return "Use \"" + std::string(*nearest) + "\" if that is what you mean";
  if (known.size() > 20) return {};
  std::string list;
  for (const std::string_view name : known) list += (list.empty() ? "Use one of " : ", ") + std::string(name);
  return list;
}

}  // namespace meshkiln
