// Changing bytes at random nearly always breaks the syntax of JSON or ASCII FBX, and so tests little beyond it.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

/// Mostly swaps one number of a text for an awkward one.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  constexpr const char* kAwkward[] = {
      "0",     "1",          "2",          "3",          "4",    "5",     "7",
      "-1",    "0.5",        "255",        "65535",      "5121", "5123",  "5126",
      "1e-40", "2147483647", "2147483648", "4294967296", "3e38", "1e300", "9223372036854775807"};
  std::mt19937 random(seed);
  std::string text(data, data + size);
  if (size == 0 || text.find('\0') != std::string::npos || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::vector<size_t> starts;
  for (size_t at = 1; at < size; ++at)
    if (std::isdigit(data[at]) != 0 && std::string_view(" ,:[*").find(text[at - 1]) != std::string_view::npos)
      starts.push_back(at);
  if (starts.empty()) return LLVMFuzzerMutate(data, size, maxSize);
  const size_t start = starts[random() % starts.size()];
  text.replace(start, text.find_first_not_of("0123456789.e+-", start) - start,
               kAwkward[random() % std::size(kAwkward)]);
  if (text.size() > maxSize) return LLVMFuzzerMutate(data, size, maxSize);
  std::ranges::copy(text, data);
  return text.size();
}
