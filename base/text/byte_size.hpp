#pragma once

#include <cstdint>
#include <string_view>

namespace meshkiln {

/// A number with K, M or G for powers of 1024 if need be: "150K" is 150 x 1024. Throws a Fault::Call.
uint64_t parseByteSize(std::string_view text);

}  // namespace meshkiln
