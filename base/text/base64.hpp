#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace meshkiln {

/// Padding is optional. Nothing if the text is malformed.
std::optional<std::vector<uint8_t>> decodeBase64(std::string_view text);

}  // namespace meshkiln
