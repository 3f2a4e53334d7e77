// The options that say what is seen, from where and when.
#pragma once

#include "staging/view_settings.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {

/// Those of one picture: its camera, its pose and its look.
Options viewOptions(ViewSettings& settings);

/// Those that ask for many: frames, views, clips and variants. A file that --views names goes to `cameraFile`.
Options manyPicturesOptions(ViewSettings& settings, std::filesystem::path& cameraFile);

}  // namespace meshkiln
