#pragma once

#include "tasks/options/option.hpp"
#include "tasks/render/render_settings.hpp"

namespace meshkiln {

/// Those that the library shares with the command.
Options pictureOptions(PictureSettings& settings);

Options renderOptions(RenderSettings& settings);

}  // namespace meshkiln
