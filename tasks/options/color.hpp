// Colours as people type them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace meshkiln {

/// The sRGB bytes of "#ff8000", "f80", "rgb(255, 128, 0)" or a CSS name such as "orange". Throws a Fault::Call for
/// anything else.
std::array<uint8_t, 3> parseRgb(std::string_view text);

}  // namespace meshkiln
