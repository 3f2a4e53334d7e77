// The options of a frame's size, light, background and shading.
#pragma once

#include "staging/look.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {

Options lookOptions(LookSettings& look);

Option shadingOption(std::optional<int>& mode);
Option cullOption(render::Culling& culling);

/// A colour as parseRgb() takes it, or "transparent".
Rgba8 parseColor(std::string_view text);

}  // namespace meshkiln
