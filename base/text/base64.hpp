#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

std::string encodeBase64(std::span<const uint8_t> bytes);

/// Padding is optional. Nothing if the text is malformed.
std::optional<std::vector<uint8_t>> decodeBase64(std::string_view text);

}  // namespace meshkiln
